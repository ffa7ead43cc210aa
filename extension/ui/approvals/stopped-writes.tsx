import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { LookUp, StoppedWrite } from '../../shared/view.ts';
import { useArmed } from '../common/armed.ts';
import { byLabel, inWords, LookUpRow } from '../common/look-ups.tsx';
import { CardSlotContext } from './card-frame.tsx';
import { Bounded, Fact } from './facts.tsx';

export function StoppedRequest({ write }: { write: StoppedWrite }): VNode {
  const { method, target, fields, unshown, hasLeftBefore } = write;
  return (
    <Bounded label="The request that was stopped">
      {hasLeftBefore && (
        <p class="tag warn">You allowed this same request before, and it left. This would be a second time.</p>
      )}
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
      {byLabel(all).map((alike) => (
        <LookUpRow key={alike.id} alike={alike} isDisabled={!isArmed} />
      ))}
    </ul>
  );
}
