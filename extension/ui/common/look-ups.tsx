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

export function LookUpRow({ lookUp: { id, label }, isDisabled }: { lookUp: LookUp; isDisabled?: boolean }): VNode {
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
        onClick={() => attempt(request('markLookUp', { id }), MARKED)}
      >
        {MARK}
      </button>
    </li>
  );
}
