// Keeps POST forms from leaving a tab on input that only "Allow for 1 hour" covers. Nothing in the markup says that a
// script will submit one, so each is stopped as it leaves: in the page, and failing that on its way to the network.
// A script can take its time, so the hold outlasts the action, until other consent or the owner's own hand takes over.
// After a click on a control that the owner always allows, it stops every other write too, for a few seconds.
import { PosternError } from '../../../actions/errors.ts';
import type { Reply } from '../../../actions/reply.ts';
import { carriesForm, type PostForm } from '../../../authz/forms.ts';
import { isWrite } from '../../../authz/remembering.ts';
import {
  FORM_SUBMIT_EVENT,
  OWN_WINDOW_EVENT,
  SOCKET_SEND_EVENT,
  WAITING_TAB,
} from '../../shared/page-calls/form-hold.ts';
import { sleep } from '../lib/wait.ts';
import type { ChromeTab } from '../platform/chrome-tab.ts';
import { wrapFormSubmit, wrapOwnWindows, wrapSocketSend } from '../platform/hold-scripts.ts';
import { DocumentGone } from '../platform/page-port.ts';
import type { HeldTab } from '../state/held-tabs.ts';
import type { State } from '../state/state.ts';
import type { TabAccess } from './context.ts';
import { AT_LEAST_MS, CAUSED_MS } from './control-trial.ts';
import { attachDebugger } from './debugger.ts';
import type { Frame } from './frame.ts';
import type { FrameAccess } from './frame-access.ts';
import { allFrames, isUnreadable, topFrame } from './frames.ts';

const PATIENCE_MS = 1000;
const NOT_COVERED = {
  hour: 'submit a form or open a pop-up, which "Allow for 1 hour" does not cover. That was held back.',
  control:
    'write to the site, which "Always allow this control" does not cover. That was held back, and the control asks again.',
};
const NEXT =
  'Look at the page, then repeat the click, key or fill that set it off, to ask the owner; or `seal` the form.';

/** Takes a tab that was opened under a hold on to its address. The page itself goes there, as it would have at once. */
export async function sendOn(chromeTab: ChromeTab, firstAddress: string): Promise<void> {
  if (!firstAddress.startsWith(WAITING_TAB)) return;
  const address = firstAddress.slice(WAITING_TAB.length);
  if (!/^https?:/.test(address)) return;
  for (const limit = performance.now() + PATIENCE_MS * 5; performance.now() < limit; await sleep(10)) {
    const frame = await chromeTab.frame();
    if (frame?.url === firstAddress)
      return void (await chromeTab.runInPage(frame.documentId, (to) => location.replace(to), address));
  }
}

async function holdIn(frame: Frame, holdsWrites: boolean): Promise<PostForm[]> {
  const { access, documentId, notes } = frame;
  notes.formSubmitWrapped ??= Promise.allSettled([
    access.chromeTab.runInPage(documentId, wrapFormSubmit, FORM_SUBMIT_EVENT),
    access.chromeTab.runInPage(documentId, wrapOwnWindows, OWN_WINDOW_EVENT),
  ]);
  if (holdsWrites)
    notes.socketSendWrapped ??= access.chromeTab.runInPage(documentId, wrapSocketSend, SOCKET_SEND_EVENT);
  const [forms] = await Promise.all([
    frame.call('holdForms', { holdsWrites }),
    notes.formSubmitWrapped,
    notes.socketSendWrapped,
  ]);
  return forms;
}

class FormHold {
  /** The call whose input the page is answering. */
  #callKey = '';
  #forms: PostForm[] = [];
  #heldTarget: string | undefined;
  /** The remembered control whose click this is, and when that came. */
  #control: { id: string; clickedAt?: number } | undefined;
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
        else if (id === tab.id) this.#timeClick();
      }),
    ];
  }

  async begin(access: TabAccess, callKey: string, control: string | undefined): Promise<void> {
    this.#control = control ? { id: control } : undefined;
    this.tab.forms.basis = control ? 'control' : 'hour';
    this.#listening?.abort();
    this.#listening = undefined;
    this.opener = undefined;
    const { dialog } = access.chromeTab.debugger;
    // A page answers nothing under a dialog, and goes on with the input that raised it.
    if (!dialog || !this.#callKey) this.#callKey = callKey;
    if (!dialog) {
      const frames = await allFrames(await topFrame(access));
      const holding = frames.map((frame) =>
        holdIn(frame, control !== undefined).catch((thrown) =>
          frame.parent && isUnreadable(thrown) ? [] : Promise.reject(thrown),
        ),
      );
      this.#forms = (await Promise.all(holding)).flat();
    }
    await this.#intercept(access);
  }

  /** Holds a tab that this one's page has opened. */
  async extendTo(tab: HeldTab): Promise<void> {
    const hold = new FormHold(this.state, tab, this);
    tab.forms.hold = hold;
    tab.forms.basis = this.tab.forms.basis;
    hold.#control = this.#control && { id: this.#control.id };
    hold.#timeClick();
    await hold.#intercept(hold.#access(AbortSignal.timeout(PATIENCE_MS * 5)));
  }

  async #intercept(access: FrameAccess): Promise<void> {
    await attachDebugger(access);
    // The debugger may have left and come back since the last action.
    const earlier = this.#stopIntercepting;
    this.#stopIntercepting = await access.chromeTab.debugger.network.intercept({
      bypassServiceWorker: this.#control !== undefined,
      allows: (request) => {
        const isForm = this.#control ? isWrite(request.method) : carriesForm(request, this.#forms);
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
    if (target && this.#control) await this.state.profiles.remembered.forget(({ id }) => id === this.#control?.id);
    else if (target) this.tab.forms.targets.set(this.#callKey, target);
    if (this.tab.forms.hold === this) await this.#listenForOwner();
    return target !== undefined;
  }

  /** Resolves once the next input may come. Any sooner, and a late write of a remembered control would pass for its own. */
  async settled(): Promise<void> {
    const left = (this.#control?.clickedAt ?? Number.NEGATIVE_INFINITY) + AT_LEAST_MS - performance.now();
    if (left <= 0) return;
    await sleep(left);
    this.tab.forms.isUntold ||= await this.look();
  }

  /** A site's own background writes cannot be held for long. */
  #timeClick(): void {
    const control = this.#control;
    if (!control || control.clickedAt) return;
    control.clickedAt = performance.now();
    const isLatest = (): boolean => this.#control === control && this.tab.forms.hold === this;
    void sleep(CAUSED_MS).then(async () => {
      const wasHeld = isLatest() && (await this.look());
      if (!isLatest()) return;
      this.tab.forms.isUntold ||= wasHeld;
      await this.end();
    });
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

/** Call before input that rests on the hour, or on a remembered `control`. Throws if the hold cannot be put in place. */
export async function holdForms(state: State, access: TabAccess, callKey: string, control?: string): Promise<void> {
  const { tab } = access;
  const hold = tab.forms.hold instanceof FormHold ? tab.forms.hold : new FormHold(state, tab);
  tab.forms.hold = hold;
  await hold.begin(access, callKey, control);
}

/** Runs a tool, and tells of a form that was held back during it, or since the tab's last call. */
export async function reportingHeldForms(
  { forms }: HeldTab,
  isChange: boolean,
  act: () => Promise<Reply>,
): Promise<Reply> {
  const wasHeld = await forms.hold?.look();
  const earlierBasis = forms.basis;
  const reply = await act().catch(async (thrown: unknown) => {
    await forms.hold?.look();
    throw thrown;
  });
  const isHeld = await forms.hold?.look();
  const { isUntold, basis = 'hour' } = forms;
  forms.isUntold = undefined;
  if (isHeld && isChange) {
    const { page, head: details } = reply;
    throw new PosternError('approval_pending', `The input was given, and made the page ${NOT_COVERED[basis]}`, {
      next: NEXT,
      page,
      details,
    });
  }
  if (!wasHeld && !isHeld && !isUntold) return reply;
  const note = [`An earlier call made the page ${NOT_COVERED[earlierBasis ?? basis]} ${NEXT}`, reply.head.note]
    .filter(Boolean)
    .join(' ');
  return { ...reply, head: { ...reply.head, note } };
}
