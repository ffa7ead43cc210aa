import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { LookUp, StoppedWrite } from '../../shared/view.ts';
import { useArmed } from '../common/armed.ts';
import { inWords, LookUpRow } from '../common/look-ups.tsx';
import { CardSlotContext } from './card-frame.tsx';
import { Bounded, Fact } from './facts.tsx';

export function StoppedRequest({ write: { method, target, fields, unshown } }: { write: StoppedWrite }): VNode {
  return (
    <Bounded label="The request that was stopped">
      <dl class="facts fields">
        <Fact label="Tried to send" text={inWords(`${method} ${target}`)} />
        {fields.map((field) => (
          <Fact key={field} label={field.label} text={field.value} />
        ))}
      </dl>
      {unshown && <p class="tag warn">Not shown: {unshown}</p>}
    </Bounded>
  );
}

/** A mark widens as an answer does, so it too cannot be pressed as its card appears or moves. */
export function Markable({ all }: { all: LookUp[] }): VNode {
  const isArmed = useArmed(useContext(CardSlotContext)?.slot.revision ?? 0);
  return (
    <ul>
      {all.map((lookUp) => (
        <LookUpRow key={lookUp.id} lookUp={lookUp} isDisabled={!isArmed} />
      ))}
    </ul>
  );
}
