// Keeps POST forms from leaving a tab on input that only "Allow for 1 hour" covers. Nothing in the markup says that a
// script will submit one, so each is stopped as it leaves: in the page, and failing that on its way to the network.
// A script can take its time, so the hold outlasts the action, until other consent or the owner's own hand takes over.
import { PosternError } from '../../../actions/errors.ts';
import type { Reply } from '../../../actions/reply.ts';
import { carriesForm, type PostForm } from '../../../authz/forms.ts';
import { FORM_SUBMIT_EVENT, OWN_WINDOW_EVENT, WAITING_TAB } from '../../shared/page-calls/form-hold.ts';
import { sleep } from '../lib/wait.ts';
import type { ChromeTab } from '../platform/chrome-tab.ts';
import { DocumentGone } from '../platform/page-port.ts';
import type { HeldTab } from '../state/held-tabs.ts';
import type { State } from '../state/state.ts';
import type { TabAccess } from './context.ts';
import { attachDebugger } from './debugger.ts';
import type { Frame } from './frame.ts';
import type { FrameAccess } from './frame-access.ts';
import { allFrames, isUnreadable, topFrame } from './frames.ts';

const PATIENCE_MS = 1000;
const NOT_COVERED = 'submit a form or open a pop-up, which "Allow for 1 hour" does not cover. That was held back.';
const NEXT =
  'Look at the page, then repeat the click, key or fill that set it off, to ask the owner; or `seal` the form.';

/** Runs in the page's own world. */
function wrapFormSubmit(eventName: string): void {
  HTMLFormElement.prototype.submit = new Proxy(HTMLFormElement.prototype.submit, {
    apply(submit, form, args) {
      const offer = new Event(eventName, { cancelable: true });
      return EventTarget.prototype.dispatchEvent.call(form, offer) ? Reflect.apply(submit, form, args) : undefined;
    },
  });
}

/** Runs in the page's own world. The page could write a form into such a window, so it is refused as a pop-up would be. */
function wrapOwnWindows(eventName: string): void {
  window.open = new Proxy(window.open, {
    apply(open, self, args) {
      const [address, name, features] = [0, 1, 2].map((index) => String(args[index] ?? ''));
      const isPlain =
        /^(?!about:|javascript:|blob:)./i.test(address ?? '') &&
        /^(_blank)?$/i.test(name ?? '') &&
        /^(no(opener|referrer)|[\s,])*$/i.test(features ?? '');
      const offer = new CustomEvent(eventName, { detail: name, cancelable: true });
      return isPlain || dispatchEvent(offer) ? Reflect.apply(open, self, args) : null;
    },
  });
}

/** Takes a tab that was opened under a hold on to its address. The page itself goes there, as it would have at once. */
export async function sendOn(chromeTab: ChromeTab, firstAddress: string): Promise<void> {
  if (!firstAddress.startsWith(WAITING_TAB)) return;
  const address = firstAddress.slice(WAITING_TAB.length);
  if (!/^https?:/.test(address)) return;
  for (const limit = Date.now() + PATIENCE_MS * 5; Date.now() < limit; await sleep(10)) {
    const frame = await chromeTab.frame();
    if (frame?.url === firstAddress)
      return void (await chromeTab.runInPage(frame.documentId, (to) => location.replace(to), address));
  }
}

async function holdIn(frame: Frame): Promise<PostForm[]> {
  const { access, documentId, notes } = frame;
  notes.formSubmitWrapped ??= Promise.allSettled([
    access.chromeTab.runInPage(documentId, wrapFormSubmit, FORM_SUBMIT_EVENT),
    access.chromeTab.runInPage(documentId, wrapOwnWindows, OWN_WINDOW_EVENT),
  ]);
  const [forms] = await Promise.all([frame.call('holdForms'), notes.formSubmitWrapped]);
  return forms;
}

class FormHold {
  /** The call whose input the page is answering. */
  #callKey = '';
  #forms: PostForm[] = [];
  #heldTarget: string | undefined;
  /** Set between actions. */
  #listening: AbortController | undefined;
  #stopIntercepting: (() => void) | undefined;
  readonly #stops: (() => void)[];

  constructor(
    private readonly state: State,
    private readonly tab: HeldTab,
    /** That of the tab that opened this one, until an agent acts here. */
    private opener?: FormHold,
  ) {
    const { events, released } = state.browser.tab(tab.chromeId).debugger;
    this.#stops = [
      released.on(() => this.end()),
      events.on(({ method }) => method === 'Page.javascriptDialogClosed' && tab.activity !== 'running' && this.end()),
      state.inputGiven.on(({ tab: id, effect, url }) => {
        if (id === tab.id && (effect === 'send' || effect === 'prepare' || url !== undefined)) this.end();
      }),
    ];
  }

  async begin(access: TabAccess, callKey: string): Promise<void> {
    this.#listening?.abort();
    this.#listening = undefined;
    this.opener = undefined;
    const { dialog } = access.chromeTab.debugger;
    // A page answers nothing under a dialog, and goes on with the input that raised it.
    if (!dialog || !this.#callKey) this.#callKey = callKey;
    if (!dialog) {
      const frames = await allFrames(await topFrame(access));
      const holding = frames.map((frame) =>
        holdIn(frame).catch((thrown) => (frame.parent && isUnreadable(thrown) ? [] : Promise.reject(thrown))),
      );
      this.#forms = (await Promise.all(holding)).flat();
    }
    await this.#intercept(access);
  }

  /** Holds a tab that this one's page has opened. */
  async extendTo(tab: HeldTab): Promise<void> {
    const hold = new FormHold(this.state, tab, this);
    tab.forms.hold = hold;
    await hold.#intercept(hold.#access(AbortSignal.timeout(PATIENCE_MS * 5)));
  }

  async #intercept(access: FrameAccess): Promise<void> {
    await attachDebugger(access);
    // The debugger may have left and come back since the last action.
    const earlier = this.#stopIntercepting;
    this.#stopIntercepting = await access.chromeTab.debugger.network.intercept({
      allows: (request) => {
        const isForm = carriesForm(request, this.#forms);
        if (isForm) for (const hold of [this, this.opener ?? this]) hold.#heldTarget = request.url;
        return !isForm;
      },
    });
    earlier?.();
    if (this.tab.forms.hold !== this) this.#stopIntercepting();
  }

  /** Says whether a form has been held back since the last look, and from then on listens for the owner. */
  async look(): Promise<boolean> {
    const frames = await this.#frames(AbortSignal.timeout(PATIENCE_MS));
    const inPages = await Promise.all(frames.map((frame) => frame.call('takeHeldForm').catch(() => undefined)));
    const target = inPages.find(Boolean) ?? this.#heldTarget;
    this.#heldTarget = undefined;
    if (target) this.tab.forms.targets.set(this.#callKey, target);
    if (this.tab.forms.hold === this) await this.#listenForOwner();
    return target !== undefined;
  }

  /** Resolves once the pages have let go too. */
  async end(): Promise<void> {
    if (this.tab.forms.hold !== this) return;
    this.tab.forms.hold = undefined;
    this.#listening?.abort();
    for (const stop of [...this.#stops, this.#stopIntercepting]) stop?.();
    await this.#frames(AbortSignal.timeout(PATIENCE_MS)).then((frames) =>
      Promise.allSettled(frames.map((frame) => !this.tab.forms.hold && frame.call('releaseForms'))),
    );
  }

  async #listenForOwner(): Promise<void> {
    this.#listening?.abort();
    const listening = new AbortController();
    this.#listening = listening;
    const onOwner = (): void => void (listening.signal.aborted || this.end());
    for (const frame of await this.#frames(listening.signal)) {
      frame
        .call('awaitOwnerInput')
        .then(onOwner, (thrown) => thrown instanceof DocumentGone && !frame.parent && onOwner());
    }
  }

  #access(signal: AbortSignal): FrameAccess {
    const { browser, policy } = this.state;
    return { chromeTab: browser.tab(this.tab.chromeId), signal, site: policy.siteAt };
  }

  #frames(signal: AbortSignal): Promise<Frame[]> {
    return topFrame(this.#access(signal))
      .then(allFrames)
      .catch(() => []);
  }
}

/** Call before input that rests on the hour. Throws if the hold cannot be put in place. */
export async function holdForms(state: State, access: TabAccess, callKey: string): Promise<void> {
  const { tab } = access;
  const hold = tab.forms.hold instanceof FormHold ? tab.forms.hold : new FormHold(state, tab);
  tab.forms.hold = hold;
  await hold.begin(access, callKey);
}

/** Runs a tool, and tells of a form that was held back during it, or since the tab's last call. */
export async function reportingHeldForms(
  { forms }: HeldTab,
  isChange: boolean,
  act: () => Promise<Reply>,
): Promise<Reply> {
  const wasHeld = await forms.hold?.look();
  const reply = await act().catch(async (thrown: unknown) => {
    await forms.hold?.look();
    throw thrown;
  });
  const isHeld = await forms.hold?.look();
  if (isHeld && isChange) {
    const { page, head: details } = reply;
    throw new PosternError('approval_pending', `The input was given, and made the page ${NOT_COVERED}`, {
      next: NEXT,
      page,
      details,
    });
  }
  if (!wasHeld && !isHeld) return reply;
  const note = [`An earlier call made the page ${NOT_COVERED} ${NEXT}`, reply.head.note].filter(Boolean).join(' ');
  return { ...reply, head: { ...reply.head, note } };
}
