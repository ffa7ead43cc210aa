// The page's part in "Teach this site". The worker holds what was learnt, since a step can span several documents.
import type { Fallbacks } from '../../../../actions/profile.ts';
import type { Lesson, Step } from '../../../shared/page-calls/teaching.ts';
import type { ParamsOf, ResultOf } from '../../../shared/page-protocol.ts';
import { alternativesOf, type Finder } from '../../../shared/sites/fallbacks.ts';
import { parsed, sleep } from '../../dom/timing.ts';
import { alone, noComposer, openComposers, partsOf } from '../../profile/composers.ts';
import { destinationOf } from '../../profile/message.ts';
import { valuesOf } from '../../profile/selectors.ts';
import { isRendered } from '../../visibility/index.ts';
import { Guide } from './guide.ts';
import type { Classroom } from './owner-input.ts';
import { watchPointing } from './watch-pointing.ts';
import { watchReply, watchSend } from './watch-send.ts';

/** Chrome stops a worker that hears nothing for 30 seconds. */
const QUIET_MS = 10_000;

const CHAT_HOOKS = [
  ...['root', 'body.editor', 'send', 'channel'].map((name) => `composer.${name}`),
  ...['row', 'text'].map((name) => `acknowledgement.${name}`),
];

const WORDS: Record<Step['name'], string> = {
  send: 'Send one short message to yourself, by hand. Use the Send button, if there is one. For mail, start from the mailbox and give it a subject.',
  account: 'Now click your own name or address, where the page shows who is signed in. Hold Shift to click as usual.',
  conversation: "Now click this conversation's name, best in its heading. Hold Shift to click as usual.",
  reply: 'Last, open a message and press its Reply button. Do not send. Skip this if your assistant need not reply.',
};

let guide: Guide | undefined;
let current: { name: Step['name']; stop: AbortController; lessons: Lesson[]; tell?(): void } | undefined;

function begin(step: Step): NonNullable<typeof current> {
  current?.stop.abort();
  if (!guide?.host.isConnected) guide = new Guide();
  const own: NonNullable<typeof current> = { name: step.name, stop: new AbortController(), lessons: [] };
  const room: Classroom<Lesson> = {
    guide,
    signal: own.stop.signal,
    report(lesson) {
      own.lessons.push(lesson);
      own.tell?.();
    },
  };
  const skip = step.name === 'reply' && { Skip: () => room.report({ kind: 'skipped' }) };
  guide.say(WORDS[step.name], { ...skip, Cancel: () => room.report({ kind: 'cancelled' }) });
  if (step.name === 'send') watchSend(room, step);
  else if (step.name === 'reply') watchReply(room, step);
  else watchPointing(room, step);
  return own;
}

export function endTeaching({ problem }: ParamsOf<'endTeaching'>): void {
  current?.stop.abort();
  current = undefined;
  if (problem) {
    guide?.say('Nothing was learnt.', { Close: () => guide?.host.remove() });
    guide?.complain(problem);
  } else guide?.host.remove();
}

export async function awaitLesson(step: Step, signal: AbortSignal): Promise<Lesson | undefined> {
  await parsed();
  if (current?.name !== step.name) current = begin(step);
  const own = current;
  // With the worker gone, nothing may go on holding the owner's clicks back.
  signal.addEventListener('abort', () => current === own && endTeaching({}));
  if (own.lessons.length === 0) {
    await Promise.race([new Promise<void>((tell) => Object.assign(own, { tell })), sleep(QUIET_MS)]);
  }
  return own.lessons.shift();
}

export function tryChat({ profile }: ParamsOf<'tryChat'>): ResultOf<'tryChat'> {
  const composers = openComposers(profile).map(alone);
  if (composers.length === 0) throw noComposer(profile);
  return {
    conversations: composers.flatMap((composer) => destinationOf(composer).channel ?? []),
    showsSend: composers.every((composer) =>
      partsOf(composer, composer.profile.composer.send).some((each) => isRendered(each)),
    ),
  };
}

export function hooksForElsewhere({ profile, conversation }: ParamsOf<'hooksForElsewhere'>): Fallbacks {
  // A name that reads otherwise here was pointed at by mistake.
  const isRight = (names: string[]): boolean => names.length === 0 || names.includes(conversation);
  const stands = (finder: Finder): boolean =>
    typeof finder === 'string' ? finder !== 'Enter' : isRight(valuesOf(finder, document));
  return Object.fromEntries(CHAT_HOOKS.map((name) => [name, alternativesOf<Finder>(profile, name).filter(stands)]));
}
