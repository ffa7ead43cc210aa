import type { PostForm } from '../../../authz/forms.ts';

/** How the page's world offers a `form.submit()` to Postern's, since that fires no event of its own. */
export const FORM_SUBMIT_EVENT = 'postern-form-submit';

/** The same for a `window.open` whose window the page keeps a handle on. Its detail is the window's name. */
export const OWN_WINDOW_EVENT = 'postern-own-window';
/** The same for what a WebSocket would send. Its detail is the socket's address. */
export const SOCKET_SEND_EVENT = 'postern-socket-send';
/** Under the hold a new tab opens on this, followed by its address, and goes there once it is held too. */
export const WAITING_TAB = 'about:blank#postern:';

export interface FormHoldCalls {
  /** Holds back each submit of a POST form from now on, and with `holdsWrites` what sockets send. Returns the forms. */
  holdForms(hold: { holdsWrites: boolean }): PostForm[];
  /** The target of a form that was held back since the last call. */
  takeHeldForm(): string | undefined;
  /** For when no agent gives input. Answers at the next trusted input, which is the owner's, and ends the hold. */
  awaitOwnerInput(): void;
  releaseForms(): void;
}
