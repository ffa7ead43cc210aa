import type { VNode } from 'preact';
import type { LookUp, OwnerView } from '../../shared/view.ts';
import { byLabel, LookUpRow } from '../common/look-ups.tsx';

function Markable({ about, all }: { about: string; all: LookUp[] }): VNode | null {
  if (all.length === 0) return null;
  return (
    <div>
      <p class="hint">{about}</p>
      <ul class="look-ups">
        {byLabel(all).map((alike) => (
          <LookUpRow key={alike.id} alike={alike} />
        ))}
      </ul>
    </div>
  );
}

/** Why a guarded site asks more than it might, and what was stopped there with no card. */
export function GuardFindings({ view: { guard }, origin }: { view: OwnerView; origin: string }): VNode {
  const isHere = (lookUp: LookUp): boolean => lookUp.origin === origin;
  return (
    <>
      <Markable
        about="Typing and clicking ask here: the page could write through a WebSocket or a shared worker, which Postern cannot stop. Mark one only if it is harmless."
        all={guard.channels.filter(isHere)}
      />
      <Markable
        about="Stopped, as the page sent these in the background. Mark one that is harmless, such as a heartbeat, and it passes."
        all={guard.stopped.filter(isHere)}
      />
    </>
  );
}
