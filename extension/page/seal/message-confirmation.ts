// Confirms a message by the site's notice or log.
import type { SendExternal } from '../../../actions/payload.ts';
import type { NoticeHooks } from '../../../actions/profile.ts';
import type { Confirmation } from '../../../actions/reasons.ts';
import { type Composer, isOpen, openComposers } from '../profile/composers.ts';
import { Notices, noteOldNotices } from '../profile/notices.ts';
import { findAll, valuesOf } from '../profile/selectors.ts';
import { isVisible } from '../visibility/index.ts';
import { LogWatch } from './chat-log.ts';

/** Whether the site says that some message is on its way, whose notice could be taken for the next one's. */
export function isSendingAnother({ progress }: NoticeHooks): boolean {
  return findAll(document, progress?.selector).some(
    (notice) => progress && isVisible(notice) && valuesOf(progress, notice).length > 0,
  );
}

/** Made at the instant of activation. Whatever was in the page then acknowledges nothing. */
export class AcknowledgementWatch {
  readonly #notices = new Notices();
  readonly #log?: LogWatch;
  readonly #others = new Set<Element>();

  constructor(
    private readonly composer: Composer,
    payload: SendExternal,
  ) {
    const { acknowledgement } = composer.profile;
    if (acknowledgement.type === 'log') this.#log = new LogWatch(composer, acknowledgement, payload);
    else noteOldNotices(acknowledgement.selector);
    this.#anotherClosed();
  }

  stop(): void {
    this.#notices.stop();
  }

  confirmation(): Confirmation | undefined {
    const { acknowledgement, failure } = this.composer.profile;
    if (this.#log?.isAcknowledged()) return { outcome: 'sent', evidence: 'log' };
    if (acknowledgement.type === 'notice') {
      const contested = this.#anotherClosed();
      const appeared = this.#notices.freshText(acknowledgement.selector, acknowledgement.text);
      if (appeared)
        return contested
          ? { outcome: 'unknown', reason: 'ambiguous_notice', appeared }
          : { outcome: 'sent', evidence: 'notice', appeared };
    }
    const appeared = this.#notices.freshText(failure);
    return appeared ? { outcome: 'unknown', reason: 'site_error', appeared } : undefined;
  }

  /** A notice names no composer, so it is this one's only if this one goes and no other does. */
  closing(): Confirmation | undefined {
    if (this.#anotherClosed()) return { outcome: 'unknown', reason: 'ambiguous_notice' };
    return isOpen(this.composer.profile, this.composer.root) ? undefined : { outcome: 'sent', evidence: 'notice' };
  }

  #anotherClosed(): boolean {
    const open = openComposers(this.composer.profile).map(({ root }) => root);
    for (const root of open) if (root !== this.composer.root) this.#others.add(root);
    return [...this.#others].some((root) => !open.includes(root));
  }
}
