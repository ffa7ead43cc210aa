// Leads the owner through the steps of "Teach this site", in a tab that no agent holds. It gives the page no input.
import { PosternError } from '../../../actions/errors.ts';
import type { Fallbacks, SiteProfile } from '../../../actions/profile.ts';
import type { Lesson, Pointed, Press, SentByHand, Step } from '../../shared/page-calls/teaching.ts';
import type { ResultOf } from '../../shared/page-protocol.ts';
import { mended } from '../../shared/sites/overlay.ts';
import { sendKeyOf } from '../../shared/sites/send-key.ts';
import type { Frame } from '../core/frame.ts';
import type { FrameAccess } from '../core/frame-access.ts';
import { topFrame } from '../core/frames.ts';
import { sleep } from '../lib/wait.ts';
import { DocumentGone } from '../platform/page-port.ts';
import { type Shown, taughtProfile } from './taught-profile.ts';

const BETWEEN_PAGES_MS = 50;
/** A notice counts for a page that is left this soon after it last showed. */
const LEAVING_MS = 3000;

/** What was read through the new hooks, for the owner to check: a sentence, and the page's own words. */
type Readings = [text: string, words: string | undefined][];

export type Taught = { readings: Readings } & ({ profile: SiteProfile } | { mends: Fallbacks });

function readingsOf({ sent, account, conversation, reply }: Partial<Shown>): Readings {
  return [
    ['You are signed in as this.', account?.value],
    ['Your message went to this conversation.', conversation?.value],
    ['You started it with this control.', sent?.kind === 'mail' ? sent.opener?.label : undefined],
    ['You sent it with this control.', sent?.sendLabel],
    ['These words mean that a message was sent.', sent?.notice?.words],
    ['You reply with this control.', reply?.label],
  ];
}

export class TeachingSteps {
  readonly #origin: string;

  constructor(
    private readonly access: FrameAccess,
    private readonly address: string,
  ) {
    this.#origin = new URL(address).origin;
  }

  /** For a site that has no built-in profile. */
  async teach(earlier: SiteProfile | undefined): Promise<Taught> {
    const sent = await this.#send(undefined);
    const account = await this.#point({ name: 'account', sent });
    const shown: Shown = { address: this.address, sent, account };
    if (sent.kind === 'chat') {
      shown.conversation = await this.#point({ name: 'conversation', sent, account: account.hook.selector ?? '' });
      shown.row = await this.#call((frame) => frame.call('learnRow', { text: sent.text, account: account.value }));
      const conversation = shown.conversation.value;
      if (earlier?.composer.channel)
        shown.elsewhere = await this.#call((frame) =>
          frame.call('hooksForElsewhere', { profile: earlier, conversation }),
        );
    }
    const profile = taughtProfile(shown, earlier);
    await this.#check(profile, account.value, shown.conversation?.value);
    if (sent.kind === 'mail') shown.reply = await this.#reply(profile);
    else if (!sendKeyOf(profile) && !(await this.#tryChat(profile)).showsSend) sent.composer.sendNeedsText = true;
    return { profile: taughtProfile(shown, earlier), readings: readingsOf(shown) };
  }

  /** Asks only for what `base` misses, but for Reply, which one message cannot show. */
  async mend(base: SiteProfile): Promise<Taught> {
    const sent = await this.#send(base);
    const shown: Partial<Shown> = { sent };
    const mends = { ...sent.mends };
    const { opener, notice, text } = sent;
    if (opener && sent.kind === 'mail') mends['open.new.click[0]'] = [opener.selector];
    if (notice) mends['acknowledgement.selector'] = [{ selector: notice.hooks.selector, pattern: notice.hooks.text }];
    let account = await this.#call((frame) => frame.call('readAccount', { profile: base }).catch(unlessGone));
    if (!account) {
      shown.account = await this.#point({ name: 'account', sent, sources: base.account.parts.at(-1) });
      account = shown.account.value;
      mends.account = [base.account.page ? { ...shown.account.hook, visible: undefined } : shown.account.hook];
    }
    if (sent.kind === 'chat') {
      const row = await this.#call((frame) => frame.call('learnRow', { text, account, base }));
      Object.assign(mends, row?.mends);
      if ((await this.#tryChat(mended(base, mends))).conversations.length === 0) {
        shown.conversation = await this.#point({
          name: 'conversation',
          sent,
          account: shown.account?.hook.selector ?? ':not(*)',
        });
        mends['composer.channel'] = [shown.conversation.hook];
      }
    }
    await this.#check(mended(base, mends), account, shown.conversation?.value);
    if (sent.kind === 'mail' && Object.keys(mends).length > 0) shown.reply = await this.#reply(mended(base, mends));
    if (shown.reply) mends['open.reply.click[0]'] = [shown.reply.selector];
    return { mends, readings: readingsOf(shown) };
  }

  #tryChat(profile: SiteProfile): Promise<ResultOf<'tryChat'>> {
    return this.#call((frame) => frame.call('tryChat', { profile }));
  }

  async #check(profile: SiteProfile, account: string, conversation: string | undefined): Promise<void> {
    const readAccount = await this.#call((frame) => frame.call('readAccount', { profile }));
    const isNamed = !conversation || (await this.#tryChat(profile)).conversations.includes(conversation);
    if (readAccount !== account || !isNamed)
      throw new PosternError('profile_mismatch', 'The names that you pointed at no longer read the same.');
  }

  async #send(base: SiteProfile | undefined): Promise<SentByHand> {
    let pressed: Press | undefined;
    let sofar: { sent: SentByHand; at: number } | undefined;
    for (;;) {
      const lesson = await this.#next({ name: 'send', base, pressed });
      if (lesson === 'left' && sofar && performance.now() - sofar.at < LEAVING_MS) return sofar.sent;
      if (lesson === 'left') continue;
      if (lesson.kind === 'sent' && lesson.isFinal) return lesson.sent;
      // After a further press, it is the owner who leaves the page, and not the site.
      sofar = lesson.kind === 'sent' ? { sent: lesson.sent, at: performance.now() } : undefined;
      if (lesson.kind === 'pressed') pressed = lesson.press;
    }
  }

  async #point(step: Step): Promise<Pointed> {
    for (;;) {
      const lesson = await this.#next(step);
      if (lesson !== 'left' && lesson.kind === 'pointed') return lesson.pointed;
    }
  }

  async #reply(profile: SiteProfile): Promise<Press | undefined> {
    for (let pressed: Press | undefined; ; ) {
      const lesson = await this.#next({ name: 'reply', profile, pressed });
      if (lesson === 'left') continue;
      if (lesson.kind === 'skipped') return undefined;
      if (lesson.kind === 'opened') return lesson.press;
      if (lesson.kind === 'pressed') pressed = lesson.press;
    }
  }

  async #next(step: Step): Promise<Lesson | 'left'> {
    for (;;) {
      const lesson = await (await this.#frame()).call('awaitLesson', step).catch(async (thrown: unknown) => {
        if (!(thrown instanceof DocumentGone)) throw thrown;
        await sleep(BETWEEN_PAGES_MS, this.access.signal);
        return 'left' as const;
      });
      if (lesson !== 'left' && lesson?.kind === 'cancelled') throw new PosternError('denied', 'The owner cancelled.');
      if (lesson) return lesson;
    }
  }

  async #call<Result>(ask: (frame: Frame) => Promise<Result>): Promise<Result> {
    try {
      return await ask(await this.#frame());
    } catch (thrown) {
      if (!(thrown instanceof DocumentGone)) throw thrown;
      await sleep(BETWEEN_PAGES_MS, this.access.signal);
      return this.#call(ask);
    }
  }

  /** What another site shows teaches nothing of this one. */
  async #frame(): Promise<Frame> {
    const frame = await topFrame(this.access);
    if (frame.origin !== this.#origin) throw new PosternError('site_not_allowed', 'The tab has left the site.');
    return frame;
  }
}

function unlessGone(thrown: unknown): undefined {
  if (thrown instanceof DocumentGone) throw thrown;
  return undefined;
}
