import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Payload } from '../../../actions/payload.ts';
import { Revealed } from '../common/text.tsx';
import { Bounded, Fact } from './facts.tsx';
import { changesBetween, type Difference } from './likeness.ts';

/** How much unchanged text stays on each side of a change. */
const CONTEXT = 24;

function Unchanged({ text, isFirst, isLast }: { text: string; isFirst: boolean; isLast: boolean }): VNode {
  if (text.length <= 3 * CONTEXT) return <Revealed text={text} />;
  const head = isFirst ? '' : text.slice(0, CONTEXT).replace(/\s+\S*$/, '');
  const tail = isLast ? '' : text.slice(-CONTEXT).replace(/^\S*\s+/, '');
  return (
    <>
      <Revealed text={head.toWellFormed()} />
      <span class="muted">{`${isFirst ? '' : ' '}[…]${isLast ? '' : ' '}`}</span>
      <Revealed text={tail.toWellFormed()} />
    </>
  );
}

/** With `showsOld`, words that were replaced are struck out. Those that only went always are. */
export function Changed({ difference, showsOld = false }: { difference: Difference; showsOld?: boolean }): VNode {
  return (
    <bdi class="exact">
      {difference.map((part, index) => {
        const text = <Revealed text={part.value} />;
        if (part.added) return <ins key={part}>{text}</ins>;
        if (part.removed) return (showsOld || !difference[index + 1]?.added) && <del key={part}>{text}</del>;
        return (
          <Unchanged key={part} text={part.value} isFirst={index === 0} isLast={index === difference.length - 1} />
        );
      })}
    </bdi>
  );
}

/** How the owner's version differs from the agent's. */
export function OwnersChanges({ original, payload }: { original: Payload; payload: Payload }): VNode {
  const changes = useMemo(() => changesBetween(original, payload), [original, payload]);
  return (
    <Bounded label="Your changes">
      <p class="hint">Your changes{changes.length === 0 && ' leave the words as they were'}:</p>
      <dl class="facts">
        {changes.map(({ label, difference }) => (
          <Fact key={label} label={label}>
            <Changed difference={difference} showsOld />
          </Fact>
        ))}
      </dl>
    </Bounded>
  );
}
