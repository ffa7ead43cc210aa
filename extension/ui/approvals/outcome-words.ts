// How a send ended, in words for the owner.
import type { OutboxEntry } from '../../../actions/outbox.ts';
import type { Payload } from '../../../actions/payload.ts';
import { type Evidence, type NotSentReason, UNKNOWN_REASONS } from '../../../actions/reasons.ts';
import type { Tone } from '../common/text.tsx';

const ASK_AGAIN = 'If you still want it sent, tell the assistant to ask again.';
const LOOK_FIRST = 'Look at the tab. Send it there yourself, or tell the assistant to ask again.';
const FIND_DRAFT = 'The site may have kept the draft. If you still want it sent, tell the assistant to ask again.';

/** Why, and what to do. */
const NOT_SENT: Record<NotSentReason, [string, string?]> = {
  denied: ['You denied it.'],
  owner_checked: ['You found that it had not gone.'],
  withdrawn: ['The request was withdrawn.'],
  expired: ['It waited for a day with no answer.', ASK_AGAIN],
  seal_expired: ['What the assistant had read back was out of date.', ASK_AGAIN],
  digest_mismatch: ['The request did not match what had been read back.', ASK_AGAIN],
  not_approved: ['Your approval had lapsed.', ASK_AGAIN],
  draft_changed: ['The page had changed, and no longer matched what you approved.', LOOK_FIRST],
  account_changed: ['Another account was signed in, or none.', 'Sign in again, then tell the assistant to ask again.'],
  tab_closed: ['Its tab was closed or taken back, or the browser restarted.', FIND_DRAFT],
  unpaired: ["This browser's pairing ended.", ASK_AGAIN],
  interrupted: ['Postern was interrupted before the click.', ASK_AGAIN],
  disabled: [
    'Postern, or its page control, was switched off.',
    'Turn it on in the popup, then tell the assistant to ask again.',
  ],
  sending_disabled: ['Sending was switched off.', 'Turn it on in the popup, then tell the assistant to ask again.'],
  site_not_allowed: ['The site was no longer allowed.', 'Allow it in the popup, then tell the assistant to ask again.'],
  read_only: ['The site was in mode "Read".', 'Change the mode in the popup, then tell the assistant to ask again.'],
  not_reachable: ["The site's button was covered, disabled or out of reach.", LOOK_FIRST],
  dialog_open: ['A dialog blocked the page.', LOOK_FIRST],
  timeout: ['The page did not answer in time.', LOOK_FIRST],
  too_large: ['The form had too many fields, or the tab was too busy.', LOOK_FIRST],
};

const CONFIRMED: Record<Evidence, string> = {
  expected_text: 'The page confirmed it',
  echo: 'Its words came back on the page',
  notice: 'The site confirmed it',
  notice_with_undo: 'The site confirmed it, and still offered Undo',
  log: 'It appeared in the conversation',
  owner: 'You found that it had gone',
};

export interface OutcomeWords {
  label: string;
  tone?: Tone;
  /** The evidence, or the cause. It may quote the page. */
  why: string;
  next?: string;
}

export function outcomeWords({ result }: Pick<OutboxEntry, 'result'>): OutcomeWords {
  if (!result) return { label: 'Sending', why: 'Waiting for the site to confirm it.' };
  if (result.outcome === 'unknown') return { label: 'Unknown', tone: 'warn', why: UNKNOWN_REASONS[result.reason] };
  if (result.outcome === 'sent') {
    const words = result.appeared ? `: “${result.appeared}”` : '.';
    return { label: 'Sent', tone: 'good', why: `${CONFIRMED[result.evidence] ?? 'It was confirmed'}${words}` };
  }
  const [why, next] = NOT_SENT[result.reason];
  return {
    label: 'Not sent',
    tone: next ? 'bad' : undefined,
    why: result.note ? `${why} Your note: “${result.note}”` : why,
    next,
  };
}

/** What to look for on the site, when it is not known whether a send went. */
export function proofFor(payload: Payload): { proves: string; doesNot: string } {
  if (payload.type === 'SubmitForm') {
    return {
      proves: "The new order, post or record in the site's own list, opened in a new tab; or a confirmation by email.",
      doesNot:
        'An error, or the form still being filled in. A list can also take minutes to show it. Do not reload the tab itself, which may submit it again.',
    };
  }
  if (payload.channel !== undefined) {
    return {
      proves: 'The message in the conversation, after you open that in a new tab; or a reply to it.',
      doesNot:
        'What this tab shows, either way: a chat draws a message before the server has it, and keeps the draft when the answer is lost.',
    };
  }
  return {
    proves: 'A copy in the Sent folder, or word from a recipient that it came.',
    doesNot:
      'No copy in Sent, an error, or the draft still being there. A mail can leave before its copy is kept, so only a recipient can tell you that it did not come.',
  };
}
