import type { PostForm } from '../../../authz/forms.ts';
import type { Write } from '../../../authz/request-fields.ts';

/** How the page's world offers a `form.submit()` to Postern's, since that fires no event of its own. */
export const FORM_SUBMIT_EVENT = 'postern-form-submit';

/** The same for a `window.open` whose window the page keeps a handle on. Its detail is the window's name. */
export const OWN_WINDOW_EVENT = 'postern-own-window';
/** The same for what a WebSocket would send. Its detail is the socket's address. */
export const SOCKET_SEND_EVENT = 'postern-socket-send';
/** The same, under "Guard", for a new socket, a new shared worker or a message to a service worker: `METHOD ADDRESS`. */
export const CHANNEL_EVENT = 'postern-channel';
/** Tells the page's world that an action begins, so that the timers that it has set so far are no answer to that. */
export const ACTION_EVENT = 'postern-action';
/** Under the hold a new tab opens on this, followed by its address, and goes there once it is held too. */
export const WAITING_TAB = 'about:blank#postern:';

/** What a guarded page lets by, each as its `endpointKind`. */
export interface GuardLeave {
  /** The owner has allowed the action, and all that it does. */
  all: boolean;
  marked: string[];
  once: string[];
  /** The action is a repeat, so a choice that stands is made again. */
  isRepeat: boolean;
}

export interface FormHoldCalls {
  /** Under "Guard", holds back what would leave by a way that the tab's debugger does not see. */
  guardPage(leave: GuardLeave): void;
  /** What that has held back since the last call. */
  takeHeldWrites(): Write[];
  /** Holds back each submit of a POST form from now on, and with `holdsWrites` what sockets send. Returns the forms. */
  holdForms(hold: { holdsWrites: boolean }): PostForm[];
  /** The target of a form that was held back since the last call. */
  takeHeldForm(): string | undefined;
  /** For when no agent gives input. Answers at the next trusted input, which is the owner's, and ends the hold. */
  awaitOwnerInput(): void;
  releaseForms(): void;
}
