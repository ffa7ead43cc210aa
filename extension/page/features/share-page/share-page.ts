// The page's part in "Send page to assistant".
import { LIMITS } from '../../../../actions/limits.ts';
import type { Excerpt } from '../../../shared/page-calls/sites.ts';
import { noteSecrets, redact, redactAddress } from '../../dom/secrets.ts';
import { markdownOf } from '../../snapshot/markdown-source.ts';
import { googleDocText } from './google-doc.ts';
import { selectedText } from './selection.ts';
import { xThread } from './x-thread.ts';

export function heading(): { url: string; title: string } {
  noteSecrets();
  const { origin, pathname, search, hash } = location;
  return {
    url: (origin + redactAddress(pathname + search + hash)).slice(0, LIMITS.urlChars),
    title: redact(document.title).slice(0, LIMITS.phraseChars).toWellFormed(),
  };
}

export function selection(): Excerpt | undefined {
  noteSecrets();
  return selectedText(LIMITS.shareChars);
}

/** The text of a page that needs a reader of its own. */
export async function specialText(_: undefined, signal: AbortSignal): Promise<Excerpt | undefined> {
  noteSecrets();
  const text = (await googleDocText(signal)) ?? xThread((root) => markdownOf(root, LIMITS.shareChars).text);
  return text === undefined
    ? undefined
    : { text: text.slice(0, LIMITS.shareChars), cut: text.length > LIMITS.shareChars };
}
