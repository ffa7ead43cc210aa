import type { VNode } from 'preact';
import type { LookUp } from '../../shared/view.ts';
import { Exact } from './text.tsx';
import { attempt } from './toast.tsx';
import { request } from './worker.ts';

const MARK = 'It only looks things up';
const MARKED = 'It passes from now on.';

const CHANNELS: Record<string, string> = {
  SOCKET: 'A socket to',
  'SHARED-WORKER': 'The shared worker',
  MESSAGE: 'A message to the service worker',
  'POP-UP': 'A pop-up from',
};

/** A method and an address, in the owner's words where Postern made the method up. */
export function inWords(label: string): string {
  return label.replace(/^\S+/, (method) => CHANNELS[method] ?? method);
}

type Alike = LookUp & { ids: string[] };

/** Kinds that read the same to the owner, such as the heartbeats of several pages, make one row. */
export function byLabel(all: LookUp[]): Alike[] {
  const groups = Map.groupBy(all, ({ origin, label }) => `${origin} ${label}`);
  return [...groups.values()].map((alike) => ({
    ...(alike[0] as LookUp),
    ids: [...new Set(alike.map(({ id }) => id))],
  }));
}

export function LookUpRow({ alike: { id, ids, label }, isDisabled }: { alike: Alike; isDisabled?: boolean }): VNode {
  return (
    <li class="look-up row">
      <span id={id} class="grow">
        <Exact text={inWords(label)} />
      </span>
      <button
        type="button"
        class="mark"
        aria-describedby={id}
        disabled={isDisabled}
        onClick={() => attempt(Promise.all(ids.map((id) => request('markLookUp', { id }))), MARKED)}
      >
        {MARK}
      </button>
    </li>
  );
}
