import type { ComponentChildren, VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { useArmed } from './armed.ts';
import { attempt } from './toast.tsx';

interface ConfirmedProps {
  label: string;
  isOffered: boolean;
  question: string;
  act(): Promise<void>;
  told: string;
  /** Shown until the question is asked. */
  children: ComponentChildren;
}

/** A row whose button cannot be undone, and so asks first. The way out takes its place, and keeps the focus. */
export function Confirmed({ label, isOffered, question, act, told, children }: ConfirmedProps): VNode {
  const [isAsking, setAsking] = useState(false);
  const times = useRef(0);
  const isArmed = useArmed(times.current);

  function toggle(): void {
    times.current++;
    setAsking(!isAsking);
  }

  return (
    <div class="confirmed row">
      <div class="grow" role="status">
        {isAsking ? question : children}
      </div>
      {isAsking && (
        <button type="button" class="danger" disabled={!isArmed} onClick={() => attempt(act(), told).then(toggle)}>
          {label}
        </button>
      )}
      {(isOffered || isAsking) && (
        <button key="toggle" type="button" class={isAsking ? undefined : 'danger'} onClick={toggle}>
          {isAsking ? 'Cancel' : label}
        </button>
      )}
    </div>
  );
}
