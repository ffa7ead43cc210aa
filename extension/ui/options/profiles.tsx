import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { ImportVerdict, ProfileSummary } from '../../../actions/profile-summary.ts';
import { oneLine } from '../common/reveal.ts';
import { Exact, Name, Notice } from '../common/text.tsx';
import { attempt } from '../common/toast.tsx';
import { hostOf } from '../common/words.ts';
import { request } from '../common/worker.ts';
import { previewProfile } from './profile-file.ts';
import { Section } from './section.tsx';

const SOURCES: Record<ProfileSummary['source'], string> = {
  'built-in': 'built in',
  imported: 'your own',
  replacement: 'replaces the built-in',
  overlay: 'adds to the built-in',
};

interface Candidate {
  fileName: string;
  text: string;
  verdict: ImportVerdict;
}

async function download(id: string): Promise<void> {
  const { fileName, text } = await request('exportProfile', { id });
  const link = document.createElement('a');
  link.href = `data:application/json;charset=utf-8,${encodeURIComponent(text)}`;
  link.download = fileName;
  link.click();
}

function Summary({ profile: { name, source, origins } }: { profile: ProfileSummary }): VNode {
  return (
    <div class="grow">
      <p class="row wrap">
        <strong>
          <Name text={name} />
        </strong>
        <span class={`tag ${source === 'built-in' ? '' : 'good'}`}>{SOURCES[source]}</span>
      </p>
      <p class="hint">{origins.map(hostOf).join(', ') || 'Any site that it recognises, once you allow that site'}</p>
    </div>
  );
}

function Allowances({ allows }: Pick<ProfileSummary, 'allows'>): VNode {
  return (
    <ul class="allows stack">
      {allows.map(({ text, selectors }) => (
        <li key={text}>
          <Exact text={text} />
          <p class="row wrap">
            {selectors.map((selector) => (
              <code key={selector}>
                <Exact text={selector} />
              </code>
            ))}
          </p>
        </li>
      ))}
    </ul>
  );
}

interface PreviewProps {
  candidate: Omit<Candidate, 'text'>;
  onAccept(): void;
  onClose(): void;
}

function Preview({ candidate: { fileName, verdict }, onAccept, onClose }: PreviewProps): VNode {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus(), []);
  const profile = 'profile' in verdict ? verdict.profile : undefined;
  return (
    <div class="entry stack preview">
      <h3 ref={heading} tabIndex={-1}>
        <Name text={fileName} /> {profile ? 'would allow this' : 'cannot be imported'}
      </h3>
      {('problems' in verdict ? verdict.problems : verdict.profile.warnings).map((text) => (
        <Notice key={text} tone={profile ? 'warn' : 'bad'}>
          <Exact text={text} />
        </Notice>
      ))}
      {profile && <Summary profile={profile} />}
      {profile && <Allowances allows={profile.allows} />}
      <div class="row">
        {profile && (
          <button type="button" class="primary" onClick={onAccept}>
            Import this profile
          </button>
        )}
        <button type="button" onClick={onClose}>
          Cancel
        </button>
      </div>
    </div>
  );
}

export function Profiles(): VNode {
  const [profiles, setProfiles] = useState<ProfileSummary[]>([]);
  const [candidate, setCandidate] = useState<Candidate>();
  const [taught, setTaught] = useState<{ id: string; verdict: ImportVerdict } | null>(null);
  const picker = useRef<HTMLInputElement>(null);
  const refresh = (): Promise<void> => request('listProfiles', {}).then(setProfiles);
  useEffect(() => void attempt(request('listProfiles', {}).then(setProfiles)), []);
  useEffect(() => void attempt(request('taughtProfile', {}).then(setTaught)), []);

  async function answerTaught(id: string, accept: boolean): Promise<void> {
    await request('answerTaught', { id, accept }).finally(() => setTaught(null));
    await refresh();
  }

  async function preview(input: HTMLInputElement): Promise<void> {
    const file = input.files?.[0];
    if (!file) return;
    // Cleared so that choosing the same file again, once mended, counts as a change.
    setCandidate({ fileName: file.name, ...(await previewProfile(file).finally(() => input.form?.reset())) });
  }

  async function accept({ fileName, text }: Candidate): Promise<void> {
    const verdict = await request('importProfile', { text });
    setCandidate('problems' in verdict ? { fileName, text, verdict } : undefined);
    await refresh();
  }

  const importer = (
    <form>
      <input
        ref={picker}
        hidden
        type="file"
        accept=".json,application/json"
        onChange={(event) => attempt(preview(event.currentTarget))}
      />
      <button type="button" onClick={() => picker.current?.click()}>
        Import profile
      </button>
    </form>
  );

  return (
    <Section
      title="Site profiles"
      about="A profile tells Postern how a mail or chat site drafts and sends. It is data, and runs no code. To make one, open the site and press “Teach this site” in the popup."
      action={importer}
    >
      {taught && (
        <Preview
          candidate={{ fileName: 'What you taught', verdict: taught.verdict }}
          onAccept={() => attempt(answerTaught(taught.id, true), 'Your assistant can now draft there.')}
          onClose={() => attempt(answerTaught(taught.id, false))}
        />
      )}
      {candidate && (
        <Preview
          key={candidate}
          candidate={candidate}
          onAccept={() => attempt(accept(candidate))}
          onClose={() => setCandidate(undefined)}
        />
      )}
      <ul>
        {profiles.map((profile) => {
          const { id, source } = profile;
          const name = oneLine(profile.name);
          return (
            <li key={id} class="entry">
              <div class="row">
                <Summary profile={profile} />
                <button type="button" aria-label={`Export ${name}`} onClick={() => attempt(download(id))}>
                  Export
                </button>
                {source !== 'built-in' && (
                  <button
                    type="button"
                    aria-label={`Remove ${name}`}
                    onClick={() => attempt(request('removeProfile', { id }).then(refresh), 'Removed the profile.')}
                  >
                    Remove
                  </button>
                )}
              </div>
              <details>
                <summary>What it allows</summary>
                <Allowances allows={profile.allows} />
              </details>
            </li>
          );
        })}
      </ul>
    </Section>
  );
}
