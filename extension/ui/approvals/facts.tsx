import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Exact } from '../common/text.tsx';

export function Fact({ label, text, children }: { label: string; text?: string; children?: ComponentChildren }): VNode {
  return (
    <div>
      <dt>
        <Exact text={label} />
      </dt>
      <dd>{text === undefined ? children : <Value text={text} />}</dd>
    </div>
  );
}

export function Value({ text }: { text: string }): VNode {
  return text === '' ? <span class="muted">(empty)</span> : <Exact text={text} />;
}

export function Destination({ method, target }: { method: string; target: string }): VNode {
  const text = method === 'SCRIPT' ? `Wherever the script on ${target} sends it` : `${method.toUpperCase()} ${target}`;
  return <Fact label="Goes to" text={text} />;
}

/** Bounded in height, so that one request cannot bury the rest. It says so when there is more than it shows. */
export function Bounded({ label, children }: { label: string; children: ComponentChildren }): VNode {
  const box = useRef<HTMLFieldSetElement>(null);
  const [hasMore, setHasMore] = useState(false);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return undefined;
    const measure = (): void => setHasMore(element.scrollHeight > element.clientHeight + 1);
    const observer = new ResizeObserver(measure);
    measure();
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return (
    <div class="bounded">
      <fieldset ref={box} aria-label={label} tabIndex={hasMore ? 0 : undefined}>
        {children}
      </fieldset>
      {hasMore && <p class="tag warn">Scroll to read all of it</p>}
    </div>
  );
}

/** Draws its content only while it is open. */
export function Folded({ summary, children }: { summary: ComponentChildren; children: ComponentChildren }): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && <div class="stack">{children}</div>}
    </details>
  );
}
