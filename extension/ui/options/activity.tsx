import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { messageOf } from '../../../actions/errors.ts';
import type { JournalQuery, JournalScope } from '../../../actions/journal.ts';
import { LIMITS } from '../../../actions/limits.ts';
import { oneLine } from '../common/reveal.ts';
import { Name, Sentence } from '../common/text.tsx';
import { dayOf, hostOf, timeOfDay } from '../common/words.ts';
import { request } from '../common/worker.ts';
import { type ActivityEntry, type Row, rowsOf } from './activity-words.ts';
import { Empty, Section } from './section.tsx';

const FIRST_ROWS = 30;
const FIRST_QUERY: JournalQuery = { limit: 500 };
const REFRESH_MS = 3000;

type Found = JournalScope & { entries: ActivityEntry[] };

function Deed({ row: { at, agent, site, words, times, ground, tag } }: { row: Row }): VNode {
  return (
    <li class="entry deed row">
      <time class="muted">{timeOfDay(at)}</time>
      <p class="grow">
        <strong>{agent === undefined ? 'You' : <Name text={agent} />}</strong> <Name text={words} />
        {times > 1 && ` ${times.toLocaleString('en')} times`}{' '}
        <span class="muted">{[site && `on ${hostOf(site)}`, ground].filter(Boolean).join(', ')}</span>{' '}
        {tag && <span class={`tag ${tag.tone}`}>{tag.label}</span>}
      </p>
    </li>
  );
}

function useActivity(query: JournalQuery, isConnected: boolean): Found | string {
  const [loaded, setLoaded] = useState<Found | string>('Loading…');
  useEffect(() => {
    if (!isConnected) return undefined;
    let isCurrent = true;
    const show = (found: Found | string): unknown => isCurrent && setLoaded(found);
    const load = (): Promise<unknown> => request('activity', query).then(show, (error) => show(messageOf(error)));
    // Whoever reads far back does not want the list to move.
    const timer = setInterval(() => document.hidden || query.limit > FIRST_QUERY.limit || load(), REFRESH_MS);
    load();
    return () => {
      isCurrent = false;
      clearInterval(timer);
    };
  }, [query, isConnected]);
  return isConnected ? loaded : 'The journal is kept by the bridge, which is away.';
}

interface FilterProps {
  label: string;
  all: string;
  values: string[];
  shown(value: string): string;
  choose(value: string | undefined): void;
}

function Filter({ label, all, values, shown, choose }: FilterProps): VNode {
  return (
    <select aria-label={label} onChange={(event) => choose(event.currentTarget.value || undefined)}>
      <option value="">{all}</option>
      {values.toSorted().map((value) => (
        <option key={value} value={value}>
          {shown(value)}
        </option>
      ))}
    </select>
  );
}

/** The start of each day from today back to `since`, in local time. */
function daysSince(since: number): number[] {
  const days = [new Date().setHours(0, 0, 0, 0)];
  for (let day = days[0] as number; day > since; days.push(day)) day = new Date(day - 1).setHours(0, 0, 0, 0);
  return days;
}

function Journal({
  found,
  query,
  setQuery,
}: {
  found: Found;
  query: JournalQuery;
  setQuery(query: JournalQuery): void;
}): VNode {
  const [most, setMost] = useState(FIRST_ROWS);
  const rows = useMemo(() => rowsOf(found.entries), [found]);
  const isCut = found.entries.length === query.limit && query.limit < LIMITS.journalEntries;
  const days = daysSince(found.since ?? Date.now());

  function filter(change: Partial<JournalQuery>): void {
    setMost(FIRST_ROWS);
    setQuery({ ...query, ...change, ...FIRST_QUERY });
  }
  function showOlder(): void {
    setMost(4 * most);
    if (isCut && rows.length < 4 * most)
      setQuery({ ...query, limit: Math.min(4 * query.limit, LIMITS.journalEntries) });
  }

  return (
    <>
      <div class="entry filters row wrap">
        <Filter
          label="Agent"
          all="All agents"
          values={found.agents}
          shown={oneLine}
          choose={(agent) => filter({ agent })}
        />
        <Filter label="Site" all="All sites" values={found.sites} shown={hostOf} choose={(site) => filter({ site })} />
        <select aria-label="Day" onChange={(event) => filter({ before: days[event.currentTarget.selectedIndex - 1] })}>
          {days.map((day) => (
            <option key={day}>{dayOf(day)}</option>
          ))}
        </select>
      </div>
      {rows.length === 0 && <Empty>Nothing yet.</Empty>}
      {[...Map.groupBy(rows.slice(0, most), ({ at }) => dayOf(at))].map(([day, ofDay]) => (
        <div key={day}>
          <h3 class="entry day">{day}</h3>
          <ul>
            {ofDay.map((row) => (
              <Deed key={row} row={row} />
            ))}
          </ul>
        </div>
      ))}
      {(rows.length > most || isCut) && (
        <div class="entry">
          <button type="button" onClick={showOlder}>
            Show more
          </button>
        </div>
      )}
    </>
  );
}

export function Activity({ isConnected }: { isConnected: boolean }): VNode {
  const [query, setQuery] = useState(FIRST_QUERY);
  const found = useActivity(query, isConnected);
  const about = (
    <Sentence text="What was done. Names of pages, controls and messages go when the Outbox is cleared. `postern journal` has each decision." />
  );
  return (
    <Section title="Recent activity" about={about}>
      {typeof found === 'string' ? (
        <Empty>
          <Sentence text={found} />
        </Empty>
      ) : (
        <Journal found={found} query={query} setQuery={setQuery} />
      )}
    </Section>
  );
}
