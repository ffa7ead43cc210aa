import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { LookUp, OwnerView } from '../../shared/view.ts';
import { byLabel, inWords } from '../common/look-ups.tsx';
import { oneLine } from '../common/reveal.ts';
import { Host, Name } from '../common/text.tsx';
import { attempt } from '../common/toast.tsx';
import { request } from '../common/worker.ts';
import { Empty, Section } from './section.tsx';

function Entries({ all, forget }: { all: LookUp[]; forget: 'forgetControl' | 'forgetLookUp' }): VNode {
  if (all.length === 0) return <Empty>None.</Empty>;
  return (
    <ul>
      {byLabel(all).map(({ id, ids, origin, label }) => (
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
            onClick={() => attempt(Promise.all(ids.map((id) => request(forget, { id }))), 'It will ask again.')}
          >
            Remove
          </button>
        </li>
      ))}
    </ul>
  );
}

export function RememberedControls({ view }: { view: OwnerView }): VNode {
  const [controls, setControls] = useState<LookUp[]>([]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new view comes whenever the list may have changed.
  useEffect(() => void attempt(request('listControls', {}).then(setControls)), [view]);
  return (
    <Section
      title="Controls that you always allow"
      about="Agents may click these without asking, while no draft is open. One that tries to write is stopped and forgotten."
    >
      <Entries all={controls} forget="forgetControl" />
    </Section>
  );
}

export function LookUps({ view }: { view: OwnerView }): VNode {
  const all = view.guard.lookUps.map((each) => ({ ...each, label: inWords(each.label) }));
  return (
    <Section title="Look-ups" about='You marked these as harmless, so "Guard" lets them pass.'>
      <Entries all={all} forget="forgetLookUp" />
    </Section>
  );
}
