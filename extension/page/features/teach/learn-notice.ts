// Works out the notice by which a mail site says that a message has gone.
import type { NoticeHooks, SiteProfile } from '../../../../actions/profile.ts';
import { literal } from '../../../shared/sites/patterns.ts';
import { nodesIn } from '../../dom/tree.ts';
import { Notices } from '../../profile/notices.ts';
import { sentNotices } from '../../seal/message-confirmation.ts';
import { isVisible, readableText } from '../../visibility/index.ts';
import { ADDRESS } from './learn-recipients.ts';
import { pathTo } from './selector-for.ts';

const LIVE = '[role=alert], [role=status], [aria-live]:not([aria-live=off])';
const NAMED = ['notice', 'notif', 'toast', 'snack', 'flash', 'alert', 'success', 'confirm'].flatMap((word) => [
  `[class*=${word} i]`,
  `[id*=${word} i]`,
]);
const IN_PROGRESS = /(\.\.\.|…)$/;
const TROUBLE = /(^|[\s_-])(error|danger|warning|fail\w*)($|[\s_-])/i;
const LONGEST = 160;

/** Addresses and numbers differ from mail to mail. */
function patternFor(words: string): string {
  const pieces = words.split(new RegExp(`${ADDRESS}|(\\d+)`, 'u')).filter((piece) => piece);
  return `^${pieces.map((piece) => (piece.includes('@') ? '.+' : /^\d+$/.test(piece) ? '\\d+' : literal(piece))).join('')}$`;
}

/** Made as the owner presses Send. */
export class NoticeWatch {
  readonly #notices = new Notices();
  #progress: NoticeHooks['progress'];

  stop(): void {
    this.#notices.stop();
  }

  /** Whether a profile's own hooks have seen the notice, or the offer to undo that comes before it. */
  isKnownTo(base: SiteProfile): boolean {
    const undo = base.acknowledgement.type === 'notice' ? base.acknowledgement.undo : undefined;
    return [...sentNotices(base), { selector: undo }].some((hook) =>
      this.#notices.freshText(hook.selector, 'pattern' in hook ? hook.pattern : undefined),
    );
  }

  /** The notice that shows now. One that says that the mail is on its way, or that something is wrong, is none. */
  look(closes: boolean): { hooks: NoticeHooks; words: string } | undefined {
    const fresh = nodesIn(document.body, NodeFilter.SHOW_TEXT)
      .filter((text) => /\p{L}{2}/u.test(text.nodeValue ?? '') && this.#notices.isFresh(text))
      .flatMap(({ parentElement }) => parentElement ?? [])
      .filter((element) => isVisible(element) && !element.closest('a, button, [role=link], [role=button]'));
    const shown = [LIVE, NAMED.join()].flatMap((kind) => fresh.filter((element) => element.closest(kind)));
    for (const element of shown) {
      const [words, selector] = [readableText(element), pathTo(element, document)];
      if (IN_PROGRESS.test(words)) this.#progress = { selector, pattern: patternFor(words) };
      else if (
        words &&
        words.length < LONGEST &&
        !TROUBLE.test(`${element.className} ${element.parentElement?.className}`)
      )
        return {
          words,
          hooks: { type: 'notice', selector, text: patternFor(words), progress: this.#progress, closes },
        };
    }
    return undefined;
  }
}
