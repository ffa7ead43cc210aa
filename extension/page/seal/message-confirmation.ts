// Confirms a message by the site's notice or log.
import type { SendExternal } from '../../../actions/payload.ts';
import type { LogHooks, NoticeHooks, SiteProfile, ValueHook } from '../../../actions/profile.ts';
import type { Confirmation } from '../../../actions/reasons.ts';
import { alternativesOf, type Finder } from '../../shared/sites/fallbacks.ts';
import { type Composer, isOpen, openComposers } from '../profile/composers.ts';
import { fitToPage, unfitted } from '../profile/fit.ts';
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

/** Each notice that says that a message was sent, with what its text must match. */
export function sentNotices(profile: SiteProfile): ValueHook[] {
  const { acknowledgement } = profile;
  if (acknowledgement.type !== 'notice') return [];
  return alternativesOf<Finder>(profile, 'acknowledgement.selector').map((finder) =>
    typeof finder === 'string' ? { selector: finder, pattern: acknowledgement.text } : finder,
  );
}

function logHooks({ profile }: Composer): LogHooks {
  const hooks = fitToPage(profile, 'acknowledgement.').acknowledgement as LogHooks;
  // A fallback may name the conversation otherwise than its rows do.
  return profile.composer.channel === unfitted(profile).composer.channel ? hooks : { ...hooks, channel: undefined };
}

function isShowing(selector: string | undefined): boolean {
  return findAll(document, selector).some(isVisible);
}

/** Made at the instant of activation. Whatever was in the page then acknowledges nothing. */
export class AcknowledgementWatch {
  readonly #notices = new Notices();
  readonly #log?: LogWatch;
  readonly #others = new Set<Element>();
  /** An earlier message could still be taken back, so its notice is yet to come, unless this one's takes its place. */
  #isOwed = false;

  constructor(
    private readonly composer: Composer,
    payload: SendExternal,
  ) {
    const { acknowledgement } = composer.profile;
    if (acknowledgement.type === 'log') this.#log = new LogWatch(composer, logHooks(composer), payload);
    else this.#isOwed = isShowing(acknowledgement.undo) && !isShowing(acknowledgement.selector);
    for (const { selector } of sentNotices(composer.profile)) noteOldNotices(selector);
    this.#anotherClosed();
  }

  stop(): void {
    this.#notices.stop();
  }

  /** Whether an offer to take a message back, made since the click, is showing. */
  offersUndo(): boolean {
    const { acknowledgement } = this.composer.profile;
    return acknowledgement.type === 'notice' && this.#notices.freshText(acknowledgement.undo) !== undefined;
  }

  confirmation(): Confirmation | undefined {
    const { acknowledgement, failure } = this.composer.profile;
    if (this.#log?.isAcknowledged()) return { outcome: 'sent', evidence: 'log' };
    if (acknowledgement.type === 'notice') {
      this.#isOwed &&= !this.offersUndo();
      const contested = this.#anotherClosed() || this.#isOwed;
      const appeared = sentNotices(this.composer.profile)
        .map(({ selector, pattern }) => this.#notices.freshText(selector, pattern))
        .find(Boolean);
      if (appeared)
        return contested
          ? { outcome: 'unknown', reason: 'ambiguous_notice', appeared }
          : { outcome: 'sent', evidence: this.offersUndo() ? 'notice_with_undo' : 'notice', appeared };
    }
    const appeared = this.#notices.freshText(failure);
    return appeared ? { outcome: 'unknown', reason: 'site_error', appeared } : undefined;
  }

  /** A notice names no composer, so it is this one's only if this one goes and no other does. */
  closing(isWindowClosing = false): Confirmation | undefined {
    if (this.#anotherClosed()) return { outcome: 'unknown', reason: 'ambiguous_notice' };
    return !isWindowClosing && isOpen(this.composer.profile, this.composer.root)
      ? undefined
      : { outcome: 'sent', evidence: 'notice' };
  }

  #anotherClosed(): boolean {
    const open = openComposers(this.composer.profile).map(({ root }) => root);
    for (const root of open) if (root !== this.composer.root) this.#others.add(root);
    return [...this.#others].some((root) => !open.includes(root));
  }
}
