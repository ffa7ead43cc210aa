import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { OwnerView } from '../../shared/view.ts';
import { oneLine } from '../common/reveal.ts';
import { Host, Name } from '../common/text.tsx';
import { attempt } from '../common/toast.tsx';
import { request } from '../common/worker.ts';
import { Empty, Section } from './section.tsx';

export function RememberedControls({ view }: { view: OwnerView }): VNode {
  const [controls, setControls] = useState<{ id: string; origin: string; label: string }[]>([]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new view comes whenever the list may have changed.
  useEffect(() => void attempt(request('listControls', {}).then(setControls)), [view]);
  return (
    <Section
      title="Controls that you always allow"
      about="Agents may click these without asking, while no draft is open. One that tries to write is stopped and forgotten."
    >
      {controls.length === 0 && <Empty>None.</Empty>}
      <ul>
        {controls.map(({ id, origin, label }) => (
          <li key={id} class="entry row">
            <div class="grow">
              <strong>
                <Name text={label} />
              </strong>
              <p class="hint">
                <Host origin={origin} />
              </p>
            </div>
            <button
              type="button"
              aria-label={`Remove ${oneLine(label)}`}
              onClick={() => attempt(request('forgetControl', { id }), 'It will ask again.')}
            >
              Remove
            </button>
          </li>
        ))}
      </ul>
    </Section>
  );
}
