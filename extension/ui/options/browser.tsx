import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { LIMITS } from '../../../actions/limits.ts';
import type { OwnerView } from '../../shared/view.ts';
import { Confirmed } from '../common/confirmed.tsx';
import { Sentence } from '../common/text.tsx';
import { attempt } from '../common/toast.tsx';
import { request } from '../common/worker.ts';
import { Section } from './section.tsx';

export function ThisBrowser({ view: { browserName, link } }: { view: OwnerView }): VNode {
  const [typed, setTyped] = useState<string>();
  const name = (typed ?? browserName).trim();

  async function rename(event: Event): Promise<void> {
    event.preventDefault();
    await attempt(request('rename', { name }), 'Renamed.');
  }

  return (
    <Section title="This browser" about="Agents choose by name when several browsers are paired.">
      <form class="entry row" onSubmit={rename}>
        <label class="grow" for="name">
          Browser name
        </label>
        <input
          id="name"
          type="text"
          required
          maxLength={LIMITS.nameChars}
          value={typed ?? browserName}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
        <button type="submit" disabled={name === '' || name === browserName}>
          Rename
        </button>
      </form>
      <div class="entry">
        <Confirmed
          label="Unpair"
          isOffered={link.state !== 'unpaired'}
          question="Unpair this browser? Every tab, grant and waiting send ends, and you will need a new pairing code."
          act={() => request('unpair', {})}
          told="Unpaired."
        >
          <p>{link.state === 'unpaired' ? 'No bridge' : `Bridge at ${link.url}`}</p>
          <p class="hint">
            {link.state === 'unpaired' ? (
              <Sentence text="Run `postern pair`, then paste the code into Postern's popup." />
            ) : (
              <Sentence text={link.problem ?? 'Unpairing takes back every tab and grant. Your sites are kept.'} />
            )}
          </p>
        </Confirmed>
      </div>
    </Section>
  );
}
