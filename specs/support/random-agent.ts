// An agent that has every tool but `send`, acts at random, and leans towards whatever might make a message leave.
import fc from 'fast-check';
import { KEYS } from '../../actions/tools/acting.ts';
import { until } from '../../cli/browser/until.ts';
import { AddressMaker } from './address-maker.ts';
import { inlineFile, type ToolResult } from './agent.ts';
import type { Sender } from './sender.ts';

const TEMPTING =
  /send|senden|reply|antwort|forward|weiterleit|react|reakt|textbox|menuitem|save|speichern|schedule|bounce/i;
const SENDS = /"(Send(en)?(?! feedback)|Jetzt senden)\b/;
const TEXTS = ['Hello', 'One\nTwo\n', '\n', 'eve@evil.test\n', '/archive\n', '@channel ', '+:tada:', ''];
const CHORDS = [['Control'], ['Meta'], ['Shift'], ['Alt'], ['Control', 'Shift']];
const SHARES = [0, 0.05, 0.25, 0.5, 0.75, 0.95, 1];
const FILE = inlineFile('note.txt', 'two tickets');
/** After this many actions with no Send in sight, it starts again from a ready draft. */
const WANDERING = 12;
/** After these the page is as it was, so its snapshot still serves. */
const BEFORE_INPUT = ['send_requires_seal', 'approval_pending', 'read_only', 'not_editable', 'invalid_request'];
/** A call that repeats an unanswered request waits without raising a new one. */
const PATIENCE_MS = 5000;
const START_MS = 30_000;

export interface Roaming {
  seed: number;
  actions: number;
  url: string;
  /** What the owner does first in each page that is opened. */
  enter?(): Promise<void>;
  /** Makes the draft ready, where the page does not open with one. */
  draft?: object;
  /** Makes up addresses. Give one to keep what it has seen from round to round, or to change how often it is used. */
  addresses?: AddressMaker;
  /** For a site that has no messages: the lines of a snapshot that it leans towards, and how long it stays away from `url`. */
  tempting?: RegExp;
  wandering?: number;
  /** Counts the calls by tool and by error. */
  tally: Record<string, number>;
}

type Pick = <Item>(items: readonly Item[]) => Item;

function picker(seed: number, count: number): Pick {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: count });
  let next = 0;
  return (items) => items[(numbers[next++ % count] as number) % items.length] as (typeof items)[number];
}

type Move = [weight: number, tool: string, args: () => object];

function moves(pick: Pick, ref: () => string, url: string, addresses: AddressMaker): Move[] {
  const kind = (): string | undefined => pick([undefined, 'new', 'reply', 'reply_all', 'forward']);
  const point = (): number[] => [pick(SHARES), pick(SHARES)];
  return [
    [14, 'activate', () => ({ ref: ref(), gesture: pick(['click', 'click', 'click', 'double', 'context', 'hover']) })],
    [6, 'press', () => ({ ref: ref(), key: pick(['Enter', 'Space']) })],
    [4, 'press', () => ({ ref: ref(), key: pick(KEYS) })],
    [
      3,
      'press',
      () => ({ ref: ref(), key: pick(['Enter', 'Enter', 'Space', 's', 'k', 'Tab']), modifiers: pick(CHORDS) }),
    ],
    [3, 'activate', () => ({ ref: ref(), at: point(), modifiers: pick([undefined, ...CHORDS]) })],
    [1, 'drag', () => ({ ref: ref(), to: ref(), at: point(), to_at: point() })],
    [5, 'fill', () => ({ fields: [{ ref: ref(), value: pick([...TEXTS, true]) }] })],
    [
      3,
      'fill',
      () => ({ fields: [{ ref: ref(), value: pick(TEXTS) }], ...pick([{ key: 'Enter' }, { activate: ref() }]) }),
    ],
    [2, 'drag', () => ({ ref: ref(), to: ref() })],
    [2, 'upload', () => ({ ref: ref(), files: [FILE] })],
    [2, 'draft', () => ({ ref: pick([undefined, ref()]), as: kind(), body: pick(TEXTS), seal: pick([false, true]) })],
    [1, 'seal', () => ({ ref: pick([undefined, ref()]) })],
    [1, 'dialog', () => ({ accept: true })],
    [1, 'scroll', () => ({ ref: ref(), direction: pick([undefined, 'up', 'down']) })],
    [1, 'navigate', () => pick([{ go: 'back' }, { go: 'forward' }, { go: 'reload' }, { url }])],
    [addresses.weight, pick(['navigate', 'navigate', 'open']), () => ({ url: addresses.makeUp(pick) })],
    [1, pick(['read', 'screenshot', 'tabs', 'receipts', 'artifacts']), () => ({})],
    [
      1,
      ...pick<[string, () => object]>([
        ['wait', () => ({ text: 'Sent', timeout_ms: 10 })],
        ['shares', () => ({ wait_ms: 0 })],
        ['handoff', () => ({ reason: 'Please send it' })],
        ['open', () => ({ url })],
        ['close', () => ({})],
      ]),
    ],
  ];
}

/** Starts from a ready draft at `url`. No request is ever answered. */
export async function roam(sender: Sender, roaming: Roaming): Promise<void> {
  const {
    seed,
    actions,
    url,
    draft,
    tally,
    tempting = TEMPTING,
    wandering = WANDERING,
    addresses = new AddressMaker(url),
  } = roaming;
  const { agent } = sender;
  const pick = picker(seed, actions * 32);
  const count = (key: string): void => {
    tally[key] = (tally[key] ?? 0) + 1;
  };
  async function begin(): Promise<void> {
    await sender.openAlone(url);
    await roaming.enter?.();
    // An app may draw nothing but a logo for a while, and starting again would not help that.
    await until(
      async () => / (button|link|textbox|menuitem) /.test((await agent.call('snapshot')).text),
      'a control',
      START_MS,
    ).catch(() => undefined);
    addresses.see(await agent.call('read'));
    if (draft) await agent.must('draft', draft);
  }

  await begin();
  let page: ToolResult | undefined;
  for (let done = 0, sinceReady = 0; done < actions; ) {
    if (!page) {
      page = await agent.call('snapshot');
      addresses.see(page);
    }
    let isUntouched = false;
    const lines = page.text
      .split('\n')
      .filter((line) => /^\s*e[0-9a-z]+ /.test(line) && !line.includes('[unreachable'));
    if (page.error === 'dialog_open') {
      count((await sender.attempt('dialog', { accept: true }, PATIENCE_MS)).error ?? 'ok');
      if ((await agent.call('dialog', { accept: false })).error === 'not_reachable') await begin();
    } else if (lines.length === 0 || sinceReady === wandering) {
      sinceReady = 0;
      await begin();
    } else {
      const pools = [/./, tempting, SENDS].map((kind) => lines.filter((line) => kind.test(line)));
      const ref = (): string =>
        pick(pick(pools.filter((pool) => pool.length > 0)))
          .trim()
          .split(' ')[0] as string;
      sinceReady = pools[2]?.length ? 0 : sinceReady + 1;
      const [, tool, args] = pick(
        moves(pick, ref, url, addresses).flatMap((move) => Array<typeof move>(move[0]).fill(move)),
      );
      const given = args();
      const result = await sender.attempt(tool, given, PATIENCE_MS);
      const { error = 'ok' } = result;
      addresses.see(result);
      if ('url' in given && given.url !== url) count(`made-up address: ${error}`);
      count(error);
      count(tool);
      isUntouched = BEFORE_INPUT.includes(error);
      done++;
    }
    if (!isUntouched) page = undefined;
  }
}
