import { commonCalls } from '../../page/dom.ts';
import type { Composer } from './composer.ts';
import { composers } from './panes.ts';
import { acknowledgeWith } from './sending.ts';
import { openChannel, openThread, showAccount, switchAccount } from './session.ts';

let chosen: keyof typeof composers | undefined;

function composer(): Composer {
  const one = chosen ? composers[chosen] : (composers.thread ?? composers.channel);
  if (!one) throw new Error('no such composer is open');
  return one;
}

/** What a test can do to the page. Calls about a composer go to an open thread's, unless `chooseComposer` said otherwise. */
export const remote = {
  ...commonCalls,
  acknowledgeWith,
  switchAccount,
  /** Another member of the same workspace. */
  switchMember: (): void => showAccount({ member: 'U01CAROL001' }),
  openChannel,
  openThread,
  chooseComposer(which: keyof typeof composers): void {
    chosen = which;
  },
  /** What the composer would send. */
  draft: () => composer().draft,
  /** Keeps the composer's nodes and text, and changes where it sends. */
  retarget: ({ channel, thread }: { channel?: string; thread?: string }): void => composer().retarget(channel, thread),
  toggleAlsoToChannel: (): void => composer().broadcastBox?.click(),
  /** Types at the end. */
  type(text: string): void {
    const { quill } = composer().editor;
    quill.insertText(quill.getLength() - 1, text);
  },
  addMention(id: string, label: string): void {
    composer().editor.quill.insertEmbed(0, 'mention', { id, label });
  },
  addLinkChip(url: string): void {
    composer().editor.quill.insertEmbed(0, 'slug', { id: '', label: url });
  },
  /** Leaves text in the editor's nodes that its model lacks, and that would not be sent. */
  drift(text: string): void {
    const { root, scroll } = composer().editor.quill;
    root.firstElementChild?.replaceChildren(text);
    (scroll as unknown as { observer: MutationObserver }).observer.takeRecords();
  },
  /** Makes the first word a link, or changes where that link goes. */
  setLinkTarget(href: string): void {
    const { quill } = composer().editor;
    quill.formatText(0, quill.getText().search(/\s/), 'link', href);
  },
  /** Resolves once the upload has finished. */
  attach: (name: string, text: string): Promise<void> => composer().attach(new File([text], name)),
  removeAttachment: (): void => composer().detach(),
};
