// How a send ends. Each reason has the sentence that the owner and `docs/sending.md` give for it.
import type { ErrorCode } from './errors.ts';
import { failureOf } from './errors.ts';

/** There is proof that the control was not activated, or the owner said so. */
export const NOT_SENT_REASONS = {
  denied: 'The owner pressed "Deny".',
  owner_checked: 'The owner pressed "It was not sent".',
  expired: 'The request is a day old.',
  seal_expired: 'The seal is a day old, was already used, or gave way to newer seals, or to another tab on its draft.',
  digest_mismatch: 'The request does not name the digest of its seal.',
  withdrawn: 'A new draft or seal came in that tab, or the owner stopped the copilot that asked.',
  not_approved: 'There was no approval, or it had lapsed.',
  draft_changed: 'The page no longer matched the seal.',
  account_changed: 'Another account was signed in, or none.',
  tab_closed: 'The tab was closed or taken back, or the browser restarted.',
  unpaired: "The browser's pairing ended.",
  interrupted: 'The link or the worker failed before the click.',
  disabled: '"Enabled" or "Allow page control" was turned off.',
  sending_disabled: '"Allow sending" was turned off.',
  site_not_allowed: 'The site was no longer allowed.',
  read_only: 'The site was put in mode "Read".',
  not_reachable: 'The control was covered, disabled or out of reach.',
  dialog_open: 'A dialog blocked the page.',
  timeout: 'The page did not answer in time.',
  too_large: 'The form had too many fields, or the tab too many waiting calls.',
} as const;

/** The control may have been activated. */
export const UNKNOWN_REASONS = {
  no_acknowledgement: 'No confirmation appeared in time.',
  nothing_expected: 'The agent named no confirmation to look for.',
  text_was_there: 'The expected confirmation was on the page before the click.',
  ambiguous_notice: 'A confirmation appeared, but it could be for another message.',
  request_open:
    'The site has not answered the request yet, or still offers Undo. Postern watches for up to two minutes.',
  request_failed: 'The site answered the request with an error, or never did. That can also follow a delivery.',
  by_hand: "The site's own control was worked while the request waited, or may have been.",
  site_error: 'The site showed an error, which can also follow a delivery.',
  draft_changed: 'The page changed between the press and the release, and a site can send on the press alone.',
  account_changed: 'The signed-in account changed after the click.',
  account_unknown: 'The page no longer said who is signed in.',
  dialog_open: 'The page opened a dialog.',
  page_left: 'The tab left the page.',
  page_failed: "The site's answer did not load.",
  tab_closed: 'The tab was closed.',
  interrupted: 'Postern was interrupted after the click.',
  connection_lost: 'The link was lost before the browser reported. It reports when it reconnects.',
  bridge_restarted: 'The bridge restarted before the browser reported. It reports when it reconnects.',
} as const;

export type NotSentReason = keyof typeof NOT_SENT_REASONS;
export type UnknownReason = keyof typeof UNKNOWN_REASONS;

/** What kind of thing confirmed a send. */
export const EVIDENCE = {
  expected_text: 'The page showed the text given as `expect`.',
  echo: 'The sealed words came back as content of the page.',
  notice: 'The site showed the notice that its profile names.',
  notice_with_undo: 'The same, while the site still offered Undo: the owner could yet take the message back.',
  log: "The message appeared in the conversation's log.",
  owner: 'The owner pressed "It was sent".',
} as const;
export type Evidence = keyof typeof EVIDENCE;

/** What was seen after the click. `appeared` is the page's own words: the acknowledgement, or what came in its place. */
export type Confirmation = ({ outcome: 'sent'; evidence: Evidence } | { outcome: 'unknown'; reason: UnknownReason }) & {
  appeared?: string;
};

/** The request that carried a send. It has no status if no answer came. */
export interface CommitFacts {
  method: string;
  path: string;
  status?: number;
}

/** The one result of a send, from the page's watch to the stored receipt. */
export type SendResult = (Confirmation | { outcome: 'not_sent'; reason: NotSentReason }) & {
  request?: CommitFacts;
  byOwner?: true;
  /** The owner's words to the agent, with a denial. */
  note?: string;
};

const BEFORE_CLICK: Partial<Record<ErrorCode, NotSentReason>> = {
  account_unknown: 'account_changed',
  browser_disconnected: 'interrupted',
  element_changed: 'draft_changed',
  invalid_request: 'draft_changed',
  profile_mismatch: 'draft_changed',
  stale_ref: 'draft_changed',
  tab_not_found: 'tab_closed',
};

const AFTER_CLICK: Partial<Record<ErrorCode, UnknownReason>> = {
  not_reachable: 'page_failed',
  site_not_allowed: 'page_left',
  stale_ref: 'page_left',
  tab_not_found: 'tab_closed',
  timeout: 'no_acknowledgement',
};

/** The result of a send that an error stopped before any input. */
export function notSentFor(code: ErrorCode): SendResult {
  const reason = BEFORE_CLICK[code] ?? (code in NOT_SENT_REASONS ? (code as NotSentReason) : 'interrupted');
  return { outcome: 'not_sent', reason };
}

/** Why a send is in doubt when this was thrown during its watch. */
export function unknownReasonFor(thrown: unknown): UnknownReason {
  const code = failureOf(thrown, 'timeout').error;
  return AFTER_CLICK[code] ?? (code in UNKNOWN_REASONS ? (code as UnknownReason) : 'interrupted');
}
