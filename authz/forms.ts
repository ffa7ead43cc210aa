// "Allow for 1 hour" covers no POST form, whichever key, button or script sets it off.
import { isWrite } from './remembering.ts';

/** What the page says of an element, and of what is done to it. */
export interface PressFacts {
  /** Enter; Enter or Space with a modifier; or a click or Space. */
  how: 'Enter' | 'chord' | 'press';
  /** A text area or an editor has `lines`. A `search` box only searches. */
  takes?: 'line' | 'lines' | 'search';
  isButton: boolean;
  form?: { isPost: boolean; hasSubmitButton: boolean };
}

/** Whether the page's script is likely to post in answer, though the browser itself would submit nothing. */
export function mayPostByScript({ how, takes, isButton, form }: PressFacts): boolean {
  if (how === 'chord') return true;
  // Enter is how a chat's box sends, in a form or in none.
  if (takes) return how === 'Enter' && (takes === 'lines' || (takes === 'line' && !form));
  return isButton && form?.isPost === true && !form.hasSubmitButton;
}

export interface PostForm {
  target: string;
  /** Of the fields that a person types in or chooses from. */
  names: string[];
}

export interface OutgoingRequest {
  method: string;
  url: string;
  /** Chrome's resource type. */
  type: string;
  body(): { text: string };
}

/** As a key of a form-encoded, a multipart or a JSON body. */
function hasKey(body: string, name: string): boolean {
  const encoded = String(new URLSearchParams([[name, '']]));
  return (
    `&${body}`.includes(`&${encoded}`) || body.includes(`name="${name}"`) || body.includes(`${JSON.stringify(name)}:`)
  );
}

/** Whether a request is a form on its way out: as a navigation, to a form's target, or with all of a form's fields. */
export function carriesForm({ method, url, type, body }: OutgoingRequest, forms: readonly PostForm[]): boolean {
  if (!isWrite(method)) return false;
  if (type === 'Document' || forms.some(({ target }) => target.split('#')[0] === url)) return true;
  const { text } = body();
  return forms.some(({ names }) => names.length > 0 && names.every((name) => hasKey(text, name)));
}
