// Words the answer to a `fill` that goes on to a click or a key. An error always says how far it got.
import type { Call } from '../../../../actions/catalog.ts';
import { failureOf, PosternError } from '../../../../actions/errors.ts';
import type { Reply } from '../../../../actions/reply.ts';

export type SequelCall = Extract<Call, { action: 'activate' | 'press' }>;

const WORDS = {
  activate: { noun: 'click', notMade: 'The click was not made.' },
  press: { noun: 'key', notMade: 'The key was not pressed.' },
};

const REPEAT = /repeat the same call/gi;
const NOTHING_DONE = ' Nothing was done.';

function aloneOf({ action, args }: SequelCall): string {
  return `\`${action}\` with ${JSON.stringify(args)}`;
}

function joined(separator: string, ...texts: unknown[]): string | undefined {
  return texts.filter(Boolean).join(separator) || undefined;
}

export function fillFailed({ action }: SequelCall, thrown: unknown, hasStarted: boolean): PosternError {
  const failure = failureOf(thrown, hasStarted ? 'outcome_unknown' : 'not_reachable');
  const reached = hasStarted ? WORDS[action].notMade : 'No field was filled.';
  return PosternError.from({ ...failure, message: `${failure.message} ${reached}` });
}

function interruptionIn({ dialog, navigated, url, unread }: Reply['head']): string | undefined {
  if (dialog) return 'raised a dialog';
  if (navigated || !url) return 'led to another page';
  return unread ? 'could not be read back' : undefined;
}

/** Throws if the fill has left the page in no state to go on. */
export function refuseInterrupted(call: SequelCall, { head, page }: Reply): void {
  const cause = interruptionIn(head);
  if (!cause) return;
  const message = `The fields were given their values, and that ${cause}. ${WORDS[call.action].notMade}`;
  const first = head.dialog ? 'Answer it with `dialog`' : 'Look at the page';
  const next = `Do not fill them again. ${first}, and then see whether ${aloneOf(call)} is still needed.`;
  throw new PosternError(head.dialog ? 'dialog_open' : 'element_changed', message, { next, details: head, page });
}

/** `loss` is what was thrown on asking whether the fields still hold their values. */
export function sequelFailed(call: SequelCall, first: Reply, thrown: unknown, loss?: unknown): PosternError {
  const failure = failureOf(thrown, 'outcome_unknown');
  const lost = loss instanceof PosternError && loss.code === 'fill_rejected' ? loss.failure : undefined;
  const { error, next, page } = lost ?? failure;
  const message = joined(
    ' ',
    lost?.message,
    `Of the ${WORDS[call.action].noun}:`,
    failure.message.replace(NOTHING_DONE, ''),
  );
  return new PosternError(error, `The fields were filled. ${message}`, {
    // A repeat of the whole call would add a passage a second time.
    next: next.replace(REPEAT, (words) => `${words[0] === 'R' ? 'Call' : 'call'} only ${aloneOf(call)}`),
    details: { filled: first.head.filled, ...failure.details },
    page: joined('\n', first.page, page),
  });
}

export function bothSteps(first: Reply, second: Reply): Reply {
  const { filled, replaced, download } = first.head;
  const opened = [first.head.opened ?? [], second.head.opened ?? []].flat();
  const isSaidAgain = String(second.head.note).includes(String(first.head.note));
  const note = joined(' ', !isSaidAgain && first.head.note, second.head.note);
  return {
    head: {
      ...second.head,
      filled,
      replaced,
      download: second.head.download ?? download,
      opened: opened.length > 0 ? opened : undefined,
      note,
    },
    page: joined('\n', first.page, second.page),
  };
}
