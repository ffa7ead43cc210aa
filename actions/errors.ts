// Code that is injected into pages imports this file, so it stays free of zod.

/** Every error code, with the next step to suggest when the thrower knows no better one. */
export const NEXT_STEPS = {
  invalid_request: 'Correct the arguments and call again.',
  too_large: 'Send less at a time.',
  bridge_unavailable: 'Ask the owner to run `postern doctor`.',
  browser_disconnected: 'Ask the owner to open Chrome, or to run `postern pair` if it was never paired.',
  disabled: "Ask the owner to turn the switch on in Postern's popup.",
  site_not_allowed: 'Ask the owner to allow the site in Postern, then call again.',
  read_only: 'Ask the owner to set this site\'s "Mode" to "Ask", "Guard" or "Act".',
  approval_pending: 'Tell the owner that a request is waiting in Postern, then repeat the same call.',
  denied: 'Do not repeat this; ask the owner what they want instead.',
  tab_not_found: 'Call `tabs` to see your tabs, or `open` a new one.',
  stale_ref: 'Take a new `snapshot` and use a ref from it.',
  element_changed: 'Take a new `snapshot` and check that this is still the element you want.',
  not_reachable: 'Take a new `snapshot` and deal with what is in the way.',
  not_editable: 'Choose a field that a person could edit.',
  fill_rejected: "Check the field's limits in a `snapshot` and try a value that it accepts.",
  secret_field: 'Call `handoff` so that the owner can fill it in.',
  digest_mismatch: 'Pass the hash or digest of the exact content.',
  dialog_open: 'Answer it with `dialog`.',
  timeout: 'No input was dispatched, so it is safe to call again.',
  outcome_unknown: 'Do not repeat it blindly: look at the page first.',
  profile_mismatch:
    'Ask the owner to press "Teach this site" in Postern\'s popup on this page, or to run `postern site check`.',
  account_unknown: 'Call `handoff` so that the owner can sign in.',
  sending_disabled: 'Ask the owner to turn on "Allow sending" in Postern\'s popup, then repeat the same call.',
  send_requires_seal: 'Use `seal`, then `send`.',
  idempotency_conflict: 'Repeat the first call unchanged to read its outcome, or use a new key for a new message.',
  unresolved_send: "Wait for the earlier send, or ask the owner to settle it on Postern's approvals page.",
} as const;

export type ErrorCode = keyof typeof NEXT_STEPS;

/** The `reason` of each `not_reachable`. */
export const UNREACHABLE_REASONS = {
  covered: 'Something lies over the element, or a dialog makes it inert',
  disabled: 'It is disabled, or ignores the pointer',
  hidden: 'It is not drawn',
  offscreen: 'No scrolling brings it into view',
  moving: 'It, or its page, does not hold still',
  no_focus: 'It does not take or keep the focus',
  other_target: 'The point is on another control, a secret field or a frame',
  no_drop: 'The page takes no drop there',
  sign_in: 'The site asks for HTTP authentication',
  no_file: 'No whole file came',
  refused: 'Chrome or Postern refuses it, as the message says',
  page_failed: 'The page did not load, has gone, or cannot be read',
} as const;

export type UnreachableReason = keyof typeof UNREACHABLE_REASONS;

export interface Failure {
  error: ErrorCode;
  message: string;
  next: string;
  /** More keys for the error's JSON line, such as which fields landed. */
  details?: Record<string, unknown>;
  /** Page content, shown inside the untrusted boundary. */
  page?: string;
}

type Extras = Partial<Pick<Failure, 'next' | 'details' | 'page'>> & { reason?: UnreachableReason };

/** An expected refusal or fault, which reaches the agent as it is. */
export class PosternError extends Error {
  readonly code: ErrorCode;
  readonly failure: Failure;

  constructor(
    code: ErrorCode,
    message: string,
    { next = NEXT_STEPS[code], reason = 'page_failed', ...extras }: Extras = {},
  ) {
    super(message);
    this.code = code;
    this.failure = { error: code, message, next, ...extras };
    if (code === 'not_reachable') this.failure.details = { reason, ...extras.details };
  }

  static from({ error, message, ...extras }: Failure): PosternError {
    return new PosternError(error, message, extras);
  }
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

/** Whatever was thrown, as a failure. Anything unexpected gets the code `otherwise`. */
export function failureOf(thrown: unknown, otherwise: ErrorCode): Failure {
  return (thrown instanceof PosternError ? thrown : new PosternError(otherwise, messageOf(thrown))).failure;
}
