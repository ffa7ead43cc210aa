import type { SendExternal } from '../../../actions/payload.ts';
import type { NoticeHooks } from '../../../actions/profile.ts';
import { type Composer, isOpen, openComposers } from './composers.ts';
import { findAll, valuesOf } from './hooks.ts';
import { LogWatch } from './log.ts';
import { isOnScreen, Notices, noteOldNotices } from './notices.ts';

export type Sign = { seen: 'acknowledgement' } | { seen: 'doubt'; reason: string; appeared?: string };

/** Whether the site says that some message is on its way, whose notice could be taken for the next one's. */
export function isSendingAnother({ progress }: NoticeHooks): boolean {
  return findAll(document, progress?.selector).some(
    (notice) => progress && isOnScreen(notice) && valuesOf(progress, notice).length > 0,
  );
}

/** Made at the instant of activation. Whatever was in the page then acknowledges nothing. */
export class AcknowledgementWatch {
  readonly #composer: Composer;
  readonly #notices = new Notices();
  readonly #log?: LogWatch;
  readonly #others = new Set<Element>();

  constructor(composer: Composer, payload: SendExternal) {
    const { acknowledgement } = composer.profile;
    this.#composer = composer;
    if (acknowledgement.type === 'log') this.#log = new LogWatch(composer, acknowledgement, payload);
    else noteOldNotices(acknowledgement.selector);
    this.#anotherClosed();
  }

  stop(): void {
    this.#notices.stop();
  }

  sign(): Sign | undefined {
    const { acknowledgement, failure } = this.#composer.profile;
    if (this.#log?.isAcknowledged()) return { seen: 'acknowledgement' };
    if (acknowledgement.type === 'notice') {
      const contested = this.#anotherClosed();
      const appeared = this.#notices.freshText(acknowledgement.selector, acknowledgement.text);
      if (appeared)
        return contested ? { seen: 'doubt', reason: 'ambiguous_notice', appeared } : { seen: 'acknowledgement' };
    }
    const appeared = this.#notices.freshText(failure);
    return appeared ? { seen: 'doubt', reason: 'site_error', appeared } : undefined;
  }

  /** A notice names no composer, so it is this one's only if this one goes and no other does. */
  closing(): Sign | undefined {
    if (this.#anotherClosed()) return { seen: 'doubt', reason: 'ambiguous_notice' };
    return isOpen(this.#composer.profile, this.#composer.root) ? undefined : { seen: 'acknowledgement' };
  }

  #anotherClosed(): boolean {
    const open = openComposers(this.#composer.profile).map(({ root }) => root);
    for (const root of open) if (root !== this.#composer.root) this.#others.add(root);
    return [...this.#others].some((root) => !open.includes(root));
  }
}
