import { commonCalls, h } from '../../page/dom.ts';
import { upload } from '../../page/link.ts';
import { Compose, composes, lines, type Prefill } from './compose.ts';
import { park, saySending, saySent } from './notice.ts';
import type { RowName } from './recipients.ts';
import { acknowledgeWith } from './sending.ts';
import { switchAccount } from './session.ts';

let chosen = -1;

function compose(): Compose {
  const one = composes.at(chosen);
  if (!one) throw new Error('no such compose is open');
  return one;
}

/** What a test can do to the page. Calls about a compose go to the newest open one, unless `chooseComposer` said otherwise. */
export const remote = {
  ...commonCalls,
  acknowledgeWith,
  switchAccount,
  /** Leaves a notice from an earlier send: on show, parked above the page, or still "Sending...". */
  leaveNotice(kind: 'visible' | 'hidden' | 'sending'): void {
    (kind === 'sending' ? saySending : saySent)();
    park(kind === 'hidden');
  },
  openComposer(prefill: Prefill = {}): void {
    new Compose({ place: 'popup' }).prefill(prefill);
  },
  chooseComposer(index: number): void {
    chosen = index;
  },
  /** What each open compose would send, oldest first. */
  drafts: () => composes.map(({ mail }) => mail),
  minimise: (): void => compose().minimise(true),
  /** The row stays hidden if it was. */
  addRecipient: (row: RowName, address: string): void => compose().recipients.rows[row].add(address),
  clearRecipients: (row: RowName): void => compose().recipients.rows[row].clear(),
  /** Leaves text in a row's input that is not a chip yet. */
  halfType(row: RowName, text: string): void {
    compose().recipients.rows[row].mount();
    compose().recipients.rows[row].input.value = text;
  },
  setFrom: (address: string): void => compose().setFrom(address),
  setSubject: (subject: string): void => compose().setSubject(subject),
  setThread(id: string): void {
    compose().threadId.value = `#thread-f:${id}`;
  },
  quoteHint: (text: string): void =>
    compose().editor.append(h('div.gmail_quote', {}, h('span.jKzJCd[contenteditable=false]', {}, text))),
  markSpelling: (word: string): void => compose().markSpelling(word),
  /** Types lines at the top of the body. */
  type: (text: string): void => compose().editor.prepend(...lines(text)),
  addLink: (text: string, href: string): void => compose().editor.prepend(h('div', {}, h('a', { href }, text))),
  setLinkTarget(href: string): void {
    const link = compose().editor.querySelector('a');
    if (!link) throw new Error('the body has no link');
    link.href = href;
  },
  addHiddenText: (text: string): void => compose().editor.prepend(h('div', { style: 'display:none' }, text)),
  addImage: (src: string): void => compose().editor.prepend(h('img', { src })),
  setTrimmedQuote: (text: string): void => compose().trim(h('div.gmail_quote', {}, ...lines(text))),
  /** Resolves once the upload has finished. */
  attach: (name: string, text: string): Promise<void> =>
    compose().attachments.add(name, upload(new File([text], name))),
  removeAttachment: (): void => compose().attachments.remove(),
};
