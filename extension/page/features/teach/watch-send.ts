// Watches the owner open a composer, write in it and send, and then for the site's answer.
import { PosternError } from '../../../../actions/errors.ts';
import type { SiteProfile } from '../../../../actions/profile.ts';
import type { Lesson, Press, SentByHand, Step } from '../../../shared/page-calls/teaching.ts';
import { alternativesOf } from '../../../shared/sites/fallbacks.ts';
import { DIALOG } from '../../dom/roles.ts';
import { nameOf } from '../../elements/names.ts';
import { openComposers } from '../../profile/composers.ts';
import { classify, isReceived } from '../../profile/gate.ts';
import { findAll } from '../../profile/selectors.ts';
import { isRendered } from '../../visibility/index.ts';
import { editorOf, type LearntComposer, learnComposer, textOf } from './learn-composer.ts';
import { NoticeWatch } from './learn-notice.ts';
import { echoesOf, lastLineOf } from './learn-row.ts';
import { type Classroom, every, hearOwner } from './owner-input.ts';
import { narrowSelectorFor } from './selector-for.ts';

const LOOK_MS = 100;
/** A notice that has stood this long after its composer went is the site's last word. */
const SETTLED_MS = 1000;
const SILENCE_MS = 15_000;
const EDITORS = 'textarea, [contenteditable], iframe';

function pressOf(control: Element): Press | undefined {
  const selector = narrowSelectorFor(control);
  const link = control instanceof HTMLAnchorElement && control.origin === location.origin && !control.hash && control;
  return selector
    ? { selector, label: nameOf(control), go: link ? link.pathname + link.search : undefined }
    : undefined;
}

function areaOf(surface: HTMLElement): number {
  const { width, height } = editorOf(surface).getBoundingClientRect();
  return surface.matches('input') ? 0 : width * height;
}

function hasWords(surface: HTMLElement): boolean {
  return editorOf(surface).isConnected && isRendered(editorOf(surface)) && textOf(surface).trim() !== '';
}

/** One press that may have been the send. `look` returns what it has shown so far. */
class Attempt {
  readonly #notices = new NoticeWatch();
  readonly #echoes: number;
  #goneAt: number | undefined;
  #notice: { words: string; at: number } | undefined;

  constructor(
    private readonly surface: HTMLElement,
    private readonly learnt: (LearntComposer & { opener?: Press }) | PosternError,
    private readonly base: SiteProfile | undefined,
  ) {
    this.#echoes = this.#countEchoes();
  }

  stop(): void {
    this.#notices.stop();
  }

  /** Throws once it is clear that this message teaches nothing. */
  look(): Lesson | undefined {
    const { surface, learnt, base } = this;
    const now = performance.now();
    this.#goneAt = hasWords(surface) ? undefined : (this.#goneAt ?? now);
    if (learnt instanceof PosternError) {
      if (this.#goneAt !== undefined || this.#notices.look(true)) throw learnt;
      return undefined;
    }
    const sent: SentByHand = { ...learnt, timeOrigin: performance.timeOrigin };
    const isGone = this.#goneAt !== undefined;
    if (learnt.kind === 'chat') {
      if (isGone && this.#countEchoes() > this.#echoes) return { kind: 'sent', sent, isFinal: true };
    } else if (base && this.#notices.isKnownTo(base)) return { kind: 'sent', sent, isFinal: isGone };
    else {
      // A composer that is still there, with its words, is about to go with its page.
      const notice = this.#notices.look(!isGone || !isRendered(editorOf(surface)));
      if (notice && notice.words !== this.#notice?.words) this.#notice = { words: notice.words, at: now };
      const isFinal = isGone && now - (this.#notice?.at ?? now) > SETTLED_MS;
      if (notice) return { kind: 'sent', sent: { ...sent, notice }, isFinal };
    }
    if (now - (this.#goneAt ?? now) < SILENCE_MS) return undefined;
    throw new PosternError('profile_mismatch', 'Postern saw nothing on the page that says that the message was sent.');
  }

  #countEchoes(): number {
    const { learnt } = this;
    if (learnt instanceof PosternError || learnt.kind !== 'chat') return 0;
    return new Set([...echoesOf(learnt.text), ...echoesOf(lastLineOf(learnt.text))]).size;
  }
}

export function watchSend(room: Classroom<Lesson>, { base, pressed }: Extract<Step, { name: 'send' }>): void {
  const typed = new Set<HTMLElement>();
  const hints = new Map<Element, Element[]>();
  /** Each press, with the editors that showed then. The last one before the editor showed opened it. */
  const presses: { press?: Press; isKnown: boolean; editors: Element[] }[] = [];
  let attempt: Attempt | undefined;

  function openerOf(editor: Element): { opener?: Press; isKnown: boolean; isPage: boolean } {
    const last = presses.findLast(({ editors }) => !editors.includes(editor));
    if (last) return { opener: last.press && { ...last.press, go: undefined }, isKnown: last.isKnown, isPage: false };
    return { opener: pressed, isKnown: base?.open?.new?.go !== undefined, isPage: true };
  }

  function learn(surface: HTMLElement, control: Element | undefined): ConstructorParameters<typeof Attempt>[1] {
    const { opener, isKnown, isPage } = openerOf(editorOf(surface));
    const hint = hints.get(surface)?.find((node) => !node.isConnected);
    try {
      return {
        ...learnComposer({ surface, typed: [...typed], hint, control, isPage }, base),
        opener: isKnown ? undefined : opener,
      };
    } catch (thrown) {
      if (thrown instanceof PosternError) return thrown;
      throw thrown;
    }
  }

  function maySend(surface: HTMLElement, control: Element | undefined): boolean {
    if (!control) return editorOf(surface).contains(document.activeElement);
    // A question that the site asks on the way is no Send button, and neither is what a profile knows as something else.
    const isAside = control.closest(DIALOG)?.contains(editorOf(surface)) === false;
    return !isAside && (!base || ['sending', 'unknown'].includes(classify(base, control, 'click')));
  }

  hearOwner(room, {
    type(field) {
      if (!typed.has(field)) hints.set(field, findAll(field, '[contenteditable=false]'));
      typed.add(field);
    },
    press(control) {
      const surface = [...typed]
        .filter(hasWords)
        .sort((one, other) => areaOf(one) - areaOf(other))
        .at(-1);
      if (surface && maySend(surface, control)) {
        attempt?.stop();
        attempt = new Attempt(surface, learn(surface, control), base);
      }
      if (!control) return;
      const press = pressOf(control);
      const isKnown = base !== undefined && classify(base, control, 'click') === 'browsing';
      presses.push({ press, isKnown, editors: findAll(document, EDITORS).filter((each) => isRendered(each)) });
      if (press) room.report({ kind: 'pressed', press });
    },
  });
  every(LOOK_MS, room.signal, () => {
    try {
      const lesson = attempt?.look();
      if (lesson) room.report(lesson);
    } catch (thrown) {
      attempt?.stop();
      attempt = undefined;
      room.guide.complain((thrown as Error).message);
    }
  });
  room.signal.addEventListener('abort', () => attempt?.stop());
}

/** Waits for a press after which a composer opens. A quick reply opens none, so it cannot be learnt by mistake. */
export function watchReply(room: Classroom<Lesson>, { profile, pressed }: Extract<Step, { name: 'reply' }>): void {
  const roots = (): Element[] => openComposers(profile).map(({ root }) => root);
  let last = pressed && { press: pressed, before: [] as Element[] };
  hearOwner(room, {
    press(control) {
      const isNew = alternativesOf(profile, 'open.new.click[0]').some((hook) => control?.matches(hook));
      const isFit =
        control && !isNew && !isReceived(profile, control) && classify(profile, control, 'click') !== 'sending';
      const press = isFit ? pressOf(control) : undefined;
      last =
        press && (press.go === undefined || press.go !== profile.open?.new?.go)
          ? { press, before: roots() }
          : undefined;
      if (press) room.report({ kind: 'pressed', press });
    },
  });
  every(LOOK_MS, room.signal, () => {
    if (last && last.press.go !== (profile.open?.new?.go ?? '') && roots().some((root) => !last?.before.includes(root)))
      room.report({ kind: 'opened', press: last.press });
  });
}
