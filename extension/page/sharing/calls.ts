import { LIMITS } from '../../../actions/limits.ts';
import { noteSecrets, redact } from '../dom/secrets.ts';
import { markdownOf } from '../seeing/markdown-source.ts';
import { googleDocText } from './google-doc.ts';
import { type Excerpt, selectedText } from './selection.ts';
import { xThread } from './x-thread.ts';

export const sharingCalls = {
  heading(): { url: string; title: string } {
    noteSecrets();
    const { origin, pathname, search, hash } = location;
    return {
      url: (origin + redact(pathname + search + hash)).slice(0, LIMITS.urlChars),
      title: redact(document.title).slice(0, LIMITS.phraseChars).toWellFormed(),
    };
  },

  selection(): Excerpt | undefined {
    noteSecrets();
    return selectedText(LIMITS.shareChars);
  },

  /** The text of a page that needs a reader of its own. */
  async specialText(_: undefined, signal: AbortSignal): Promise<Excerpt | undefined> {
    noteSecrets();
    const text = (await googleDocText(signal)) ?? xThread((root) => markdownOf(root, LIMITS.shareChars).text);
    return text === undefined
      ? undefined
      : { text: text.slice(0, LIMITS.shareChars), cut: text.length > LIMITS.shareChars };
  },
};
