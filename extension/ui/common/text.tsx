import { CircleAlert, CircleCheck, TriangleAlert } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { oneLine, reveal } from './reveal.ts';
import { hostOf } from './words.ts';

/** For use inside `.exact`, as part of a longer text. */
export function Revealed({ text }: { text: string }): VNode {
  const pieces = useMemo(() => reveal(text), [text]);
  return <>{pieces.map((piece) => ('text' in piece ? piece.text : <mark key={piece}>{piece.label}</mark>))}</>;
}

/** Text from a page or an agent, in full, with nothing in it hidden. */
export function Exact({ text }: { text: string }): VNode {
  return (
    <bdi class="exact">
      <Revealed text={text} />
    </bdi>
  );
}

/** A name or a title from a page or an agent, which cannot reorder or break the sentence around it. */
export function Name({ text }: { text: string }): VNode {
  return <bdi>{oneLine(text)}</bdi>;
}

/** Never shortened: the end of a host name is what tells it from a look-alike. */
export function Host({ origin }: { origin: string }): VNode {
  return <bdi class="host">{hostOf(origin)}</bdi>;
}

/** One of Postern's own sentences, with its `commands` set as code. */
export function Sentence({ text }: { text: string }): VNode {
  return <span>{text.split('`').map((part, index) => (index % 2 ? <code key={part}>{part}</code> : part))}</span>;
}

const TONE_ICONS = { good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };
export type Tone = keyof typeof TONE_ICONS;

export function Notice({ tone, children }: { tone: Tone; children: ComponentChildren }): VNode {
  const Icon = TONE_ICONS[tone];
  return (
    <div class={`notice ${tone}`}>
      <Icon />
      <div class="grow">{children}</div>
    </div>
  );
}
