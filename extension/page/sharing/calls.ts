import { noteSecrets } from '../dom/secrets.ts';
import { visibleText } from '../dom/text.ts';
import { googleDocText } from './google-doc.ts';
import { xThread } from './x-thread.ts';

export const sharingCalls = {
  /** The text of a page that needs a reader of its own. */
  async specialText(_: undefined, signal: AbortSignal): Promise<string | undefined> {
    noteSecrets();
    return (await googleDocText(signal)) ?? xThread(visibleText);
  },
};
