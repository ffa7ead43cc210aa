import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { summaryOf } from '../../../actions/digest.ts';
import { LIMITS } from '../../../actions/limits.ts';
import type { OutboxEntry } from '../../../actions/outbox.ts';
import type { Payload } from '../../../actions/payload.ts';
import { Confirmed } from '../common/confirmed.tsx';
import { Name } from '../common/text.tsx';
import { attempt } from '../common/toast.tsx';
import { dayOf, hostOf, timeOfDay } from '../common/words.ts';
import { request } from '../common/worker.ts';
import { Fact, Folded } from './facts.tsx';
import { outcomeWords } from './outcome-words.ts';
import { ReadBack } from './read-back.tsx';

const PAGE = 20;
const DAYS_KEPT = LIMITS.outboxMs / 86_400_000;
const EXCERPT = 120;

/** To whom, and about what. */
function linesFor(payload: Payload): [string, string] {
  if (payload.type === 'SubmitForm') return [hostOf(payload.site), payload.control];
  return [summaryOf(payload), payload.subject || payload.body.slice(0, EXCERPT).toWellFormed()];
}

function Entry({ entry }: { entry: OutboxEntry }): VNode {
  const { agent, payload, notes, result, endedAt = 0, isEdited } = entry;
  const { label, tone = '', why, next } = outcomeWords(entry);
  const [audience, subject] = linesFor(payload);
  const commit = result?.request;
  const summary = (
    <>
      <time class="muted">{timeOfDay(endedAt)}</time>
      <span class="grow">
        <span class="clip">
          <strong>
            <Name text={audience} />
          </strong>{' '}
          <Name text={subject} />
        </span>
        <span class="hint clip">
          <Name text={why} />
        </span>
      </span>
      {isEdited && <span class="tag">your version</span>}
      <span class={`tag ${tone}`}>{label}</span>
    </>
  );
  return (
    <li>
      <Folded summary={summary}>
        <dl class="facts">
          <Fact label="Outcome" text={[why, next].filter(Boolean).join(' ')} />
          <Fact label="Asked by" text={`${agent}, on ${hostOf(payload.site)}`} />
          {commit && <Fact label="Request" text={`${commit.method} ${commit.path} ${commit.status ?? ''}`} />}
        </dl>
        <ReadBack payload={payload} notes={notes} />
      </Folded>
    </li>
  );
}

export function Outbox({ revision }: { revision: string }): VNode {
  const [query, setQuery] = useState({ search: '', limit: PAGE });
  const [found, setFound] = useState<{ entries: OutboxEntry[]; total: number }>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new revision is the cue to ask again.
  useEffect(() => {
    let isCurrent = true;
    attempt(request('outbox', query).then((answer) => isCurrent && setFound(answer)));
    return () => {
      isCurrent = false;
    };
  }, [query, revision]);

  const { entries = [], total = 0 } = found ?? {};
  const clear = (): Promise<void> => request('clearOutbox', {}).then(() => setQuery({ search: '', limit: PAGE }));
  return (
    <section class="outbox panel" aria-labelledby="outbox">
      <div class="row">
        <h2 id="outbox" class="grow">
          Outbox
        </h2>
        <input
          type="text"
          aria-label="Search the Outbox"
          placeholder="Search"
          value={query.search}
          onInput={(event) => setQuery({ search: event.currentTarget.value, limit: PAGE })}
        />
      </div>
      {[...Map.groupBy(entries, ({ endedAt = 0 }) => dayOf(endedAt))].map(([day, ofDay]) => (
        <div key={day}>
          <h3>{day}</h3>
          <ul>
            {ofDay.map((entry) => (
              <Entry key={entry.id} entry={entry} />
            ))}
          </ul>
        </div>
      ))}
      <p class="muted" role="status">
        {found &&
          total === 0 &&
          (query.search ? 'Nothing has those words.' : 'Each send shows here once it has ended.')}
      </p>
      {total > entries.length && (
        <button type="button" onClick={() => setQuery({ ...query, limit: 2 * query.limit })}>
          Show older
        </button>
      )}
      <Confirmed
        label="Clear Outbox"
        isOffered={total > 0}
        question="Forget every subject and text here, and the names of controls in the activity list? Receipts stay."
        act={clear}
        told="Cleared."
      >
        <p class="hint">Subjects and text stay in this browser, for {DAYS_KEPT} days.</p>
      </Confirmed>
    </section>
  );
}
