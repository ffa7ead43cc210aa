import { base64 } from '@scure/base';
import { FileUp, Hand, MousePointerClick } from 'lucide-preact';
import type { VNode } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { LIMITS } from '../../../actions/limits.ts';
import type { ActionCard, FileCard, HandoffCard } from '../../shared/view.ts';
import { Exact, Host } from '../common/text.tsx';
import { toast } from '../common/toast.tsx';
import { fileSize } from '../common/words.ts';
import { request } from '../common/worker.ts';
import { type AnswerButton, CardFrame, CardSlotContext } from './card-frame.tsx';
import { Bounded, Destination, Fact, Value } from './facts.tsx';
import { Markable, StoppedRequest } from './stopped-writes.tsx';

const WHY_ASKED: Record<string, string> = {
  'mode ask': 'You are asked because this site is in Ask mode.',
  'submits a form': 'This submits a form, so you are asked each time.',
  'may post': 'The page may post or send in answer to this, so you are asked each time.',
  commits: 'This looks as if it saves or sends what was filled in, so you are asked each time.',
  'acts by link': 'This address carries an anti-forgery token, so opening it probably changes something.',
  'open channel': 'This site is guarded, but the page could write in a way that Postern cannot stop, so you are asked.',
  stopped:
    'The agent did this, and Guard stopped what the page then sent. "Allow once" lets the agent try again, and only what is shown here may leave.',
  'an address that may act': "The site's profile does not know this address, and opening it might change something.",
  "unknown to the site's profile": "The site's profile does not know this control, so it might send something.",
};

const HOUR_COVERS =
  'For an hour, this agent could type, choose, upload and click on this site without asking. ' +
  'A site may save, delete or post on a plain click. Submitting a form that changes something (a POST form), and Enter in a message box, would still ask.';

const ALWAYS_COVERS =
  'Last time, this control wrote nothing to the site. If you always allow it, any agent can click it while no draft is open, ' +
  'and a write that follows is stopped.';

const GUARD_COVERS =
  '"Guard this site" lets agents click and type here freely, stops what the page would write, and asks you then.';

const MARK_COVERS =
  'Mark only what changes nothing, or is harmless, such as an upload or a heartbeat. Requests like it then pass on this site.';

function denial(id: string): AnswerButton {
  return {
    label: 'Deny',
    takesNote: true,
    give: (note) => request('answer', { id, answer: 'deny', note }),
    told: 'Denied.',
  };
}

function AgentsWords({ text }: { text: string }): VNode {
  return (
    <Bounded label="The agent's words">
      <p class="hint">The agent says:</p>
      <Exact text={text} />
    </Bounded>
  );
}

const PLACES = { row: 'In the row', dialog: 'In the dialog', page: 'Near it' };

function Stakes({ card: { stake = {}, reason, ...card } }: { card: ActionCard }): VNode | null {
  // A form that commits with no method or action of its own is sent by a script, which chooses both.
  const submits = reason === 'commits' ? undefined : card.submits;
  const { around = [], selected, link } = stake;
  if (around.length === 0 && !selected && !link && !submits) return null;
  return (
    <dl class="facts">
      {selected && (
        <Fact label={`${selected.count.toLocaleString('en')} selected`}>
          <ul>
            {selected.rows.map((row) => (
              <li key={row}>
                <Value text={row} />
              </li>
            ))}
            {selected.count > selected.rows.length && (
              <li class="muted">and {selected.count - selected.rows.length} more</li>
            )}
          </ul>
        </Fact>
      )}
      {around.map(({ place, text }) => (
        <Fact key={text} label={PLACES[place]} text={text} />
      ))}
      {link && <Fact label="Leads to" text={link} />}
      {submits && <Destination {...submits} />}
    </dl>
  );
}

export function ActionRequest({ card }: { card: ActionCard }): VNode {
  const { id, origin, stake, picture, reason, hour, always, writes = [], channels = [] } = card;
  const site = useContext(CardSlotContext)?.view.sites.find((each) => each.origin === origin);
  const offersGuard = site?.mode === 'ask' && !site.profile;
  const values = stake?.fields ?? [
    ...card.values,
    ...(stake?.typed ?? []).filter(({ value }) => !card.values.some((each) => each.value === value)),
  ];
  const lookUps = [...writes.flatMap(({ lookUp }) => lookUp ?? []), ...(hour ? channels : [])];
  const guard = (): Promise<void> => request('setMode', { origin, mode: 'guard' });
  const allow = (answer: 'once' | 'hour') => (): Promise<void> => request('answer', { id, answer });
  const answers: AnswerButton[] = [
    denial(id),
    ...(offersGuard ? [{ label: 'Guard this site', give: guard, told: 'The site is now guarded.' }] : []),
    ...(hour ? [{ label: 'Allow for 1 hour', give: allow('hour'), told: 'Allowed on this site for an hour.' }] : []),
    ...(always
      ? [
          {
            label: 'Always allow this control',
            give: () => request('alwaysAllow', { id }),
            told: 'Remembered for this site.',
          },
        ]
      : []),
    { label: 'Allow once', isPrimary: true, give: allow('once'), told: 'Allowed this once.' },
  ];
  const where = (
    <>
      on <Host origin={origin} /> as whoever is signed in there
    </>
  );
  return (
    <CardFrame icon={MousePointerClick} where={where} answers={answers}>
      {values.length > 0 && (
        <Bounded label="Values">
          <dl class="facts fields">
            {values.map((field) => (
              <Fact key={field} label={field.label} text={field.value} />
            ))}
          </dl>
        </Bounded>
      )}
      <Stakes card={card} />
      {writes.map((write) => (
        <StoppedRequest key={write} write={write} />
      ))}
      {picture && (
        <img
          class="picture"
          src={picture.source}
          width={picture.width}
          height={picture.height}
          alt="The page around the control, which is outlined"
        />
      )}
      <p class="hint">{WHY_ASKED[reason] ?? reason}</p>
      {lookUps.length > 0 && (
        <div>
          <Markable all={lookUps} />
          <p class="hint">{MARK_COVERS}</p>
        </div>
      )}
      {offersGuard && <p class="hint">{GUARD_COVERS}</p>}
      {hour && <p class="hint">{HOUR_COVERS}</p>}
      {always && <p class="hint">{ALWAYS_COVERS}</p>}
    </CardFrame>
  );
}

export function HandoffRequest({ card: { id, origin, reason } }: { card: HandoffCard }): VNode {
  const give = (): Promise<void> => request('answer', { id, answer: 'once' });
  const where = (
    <>
      on <Host origin={origin} />
    </>
  );
  return (
    <CardFrame
      icon={Hand}
      where={where}
      answers={[denial(id), { label: 'Done', isPrimary: true, give, told: 'The agent carries on.' }]}
    >
      <AgentsWords text={reason} />
      <p class="hint">Go to the tab, do what is needed, then come back. Check its address before you sign in.</p>
    </CardFrame>
  );
}

function problemWith(files: File[]): string | undefined {
  const large = files.find(({ size }) => size > LIMITS.fileBytes);
  if (large) return `${large.name} is over ${fileSize(LIMITS.fileBytes)}. Choose a smaller file.`;
  if (files.length > LIMITS.files) return `Choose at most ${LIMITS.files} files.`;
  const total = files.reduce((sum, { size }) => sum + size, 0);
  return total > LIMITS.fileBytes ? `Together they are over ${fileSize(LIMITS.fileBytes)}. Choose fewer.` : undefined;
}

export function FileRequest({ card: { id, reason } }: { card: FileCard }): VNode {
  const [files, setFiles] = useState<File[]>([]);

  function pick(input: HTMLInputElement): void {
    const problem = problemWith([...(input.files ?? [])]);
    if (problem) {
      toast('bad', problem);
      input.value = '';
    }
    setFiles([...(input.files ?? [])]);
  }

  async function give(): Promise<void> {
    const loaded = await Promise.all(
      files.map(async (file) => ({ name: file.name, data: base64.encode(new Uint8Array(await file.arrayBuffer())) })),
    );
    await request('answerFile', { id, files: loaded });
  }

  const handOver = { label: 'Give file', isPrimary: true, isUnavailable: files.length === 0, give, told: 'Given.' };
  return (
    <CardFrame icon={FileUp} where="to upload on a site that you allow" answers={[denial(id), handOver]}>
      {reason && <AgentsWords text={reason} />}
      <input type="file" multiple aria-label="Choose a file" onChange={(event) => pick(event.currentTarget)} />
      <p class="hint">Only this agent gets it. It learns the name, size and hash, and not where the file is kept.</p>
    </CardFrame>
  );
}
