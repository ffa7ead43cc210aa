import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../actions/errors.ts';
import type { JournalEntry } from '../../../actions/journal.ts';
import { Name, Sentence } from '../common/text.tsx';
import { clockTime, hostOf } from '../common/words.ts';
import { request } from '../common/worker.ts';
import { outcomeTag, tell } from './activity-words.ts';
import { Empty, Section } from './section.tsx';

const FIRST_SHOWN = 15;
const REFRESH_MS = 3000;

function Row({ entry }: { entry: JournalEntry }): VNode {
  const { agent, deed, ground } = tell(entry);
  const result = entry.outcome && outcomeTag(entry.outcome);
  return (
    <tr>
      <td class="muted when">{clockTime(entry.at)}</td>
      <td>
        {agent === undefined ? (
          'You'
        ) : (
          <strong>
            <Name text={agent} />
          </strong>
        )}{' '}
        {agent === undefined ? <Name text={deed} /> : <code>{deed}</code>}
      </td>
      <td class="muted">{entry.site && hostOf(entry.site)}</td>
      <td>
        {result && agent !== undefined && <span class={`tag ${result.tone}`}>{result.label}</span>}{' '}
        <span class="hint">{ground}</span>
      </td>
    </tr>
  );
}

function useActivity(isConnected: boolean): JournalEntry[] | string {
  const [loaded, setLoaded] = useState<JournalEntry[] | string>('Loading…');
  useEffect(() => {
    if (!isConnected) return undefined;
    const load = (): Promise<void> => request('activity', {}).then(setLoaded, (error) => setLoaded(messageOf(error)));
    const timer = setInterval(() => document.hidden || load(), REFRESH_MS);
    load();
    return () => clearInterval(timer);
  }, [isConnected]);
  return isConnected ? loaded : 'The journal is kept by the bridge, which is away.';
}

export function Activity({ isConnected }: { isConnected: boolean }): VNode {
  const entries = useActivity(isConnected);
  const [showsAll, setShowsAll] = useState(false);
  const about = <Sentence text="Decisions and outcomes, never what was typed. `postern journal` has them all." />;
  if (typeof entries === 'string' || entries.length === 0) {
    return (
      <Section title="Recent activity" about={about}>
        <Empty>{typeof entries === 'string' ? <Sentence text={entries} /> : 'Nothing yet.'}</Empty>
      </Section>
    );
  }
  return (
    <Section title="Recent activity" about={about}>
      <table>
        <thead>
          <tr>
            {['When', 'What', 'Where', 'Result'].map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {(showsAll ? entries : entries.slice(0, FIRST_SHOWN)).map((entry) => (
            <Row key={entry} entry={entry} />
          ))}
        </tbody>
      </table>
      {entries.length > FIRST_SHOWN && (
        <div class="entry">
          <button type="button" onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? 'Show fewer' : 'Show more'}
          </button>
        </div>
      )}
    </Section>
  );
}
