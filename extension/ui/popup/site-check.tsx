import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { HookCheck, SiteReport } from '../../../actions/wire/site-check.ts';
import { Notice, type Tone } from '../common/text.tsx';
import { attempt } from '../common/toast.tsx';
import { counted } from '../common/words.ts';
import { request } from '../common/worker.ts';

const VERDICTS: Record<SiteReport['verdict'], { tone: Tone; text: string }> = {
  fits: { tone: 'good', text: 'The profile fits this page.' },
  partial: { tone: 'warn', text: 'Nothing is broken so far. Open a composer and check again to test the rest.' },
  broken: {
    tone: 'bad',
    text: 'The profile does not fit this page, so drafts and sends are refused. "Teach this site" can mend it.',
  },
  no_profile: { tone: 'warn', text: 'No profile recognises this page.' },
};

const HOOK_TONES: Record<HookCheck['status'], string> = { fits: 'good', absent: '', broken: 'bad' };

function Hooks({ hooks }: { hooks: HookCheck[] }): VNode | null {
  if (hooks.length === 0) return null;
  return (
    <ul class="hooks">
      {hooks.map(({ hook, status, note }) => (
        <li key={hook}>
          <div class="row">
            <span class="grow">{hook}</span>
            <span class={`tag ${HOOK_TONES[status]}`}>{status}</span>
          </div>
          {status !== 'fits' && <p class="hint">{note}</p>}
        </li>
      ))}
    </ul>
  );
}

function Report({ report }: { report: SiteReport }): VNode {
  const { tone, text } = VERDICTS[report.verdict];
  const copy = (): Promise<boolean> =>
    attempt(navigator.clipboard.writeText(report.text), 'Copied. It holds nothing from the page.');
  return (
    <div class="stack" role="status">
      <Notice tone={tone}>{text}</Notice>
      <Hooks hooks={report.hooks.filter(({ status }) => status === 'broken')} />
      {report.hooks.length > 0 && (
        <details>
          <summary>All {counted(report.hooks.length, 'hook')}</summary>
          <Hooks hooks={report.hooks} />
        </details>
      )}
      <button type="button" onClick={copy}>
        Copy report
      </button>
    </div>
  );
}

export function SiteCheck({ chromeId, children }: { chromeId: number; children: ComponentChildren }): VNode {
  const [report, setReport] = useState<SiteReport>();
  return (
    <>
      <div class="row profile">
        <p class="hint grow clip">{children}</p>
        <button type="button" class="quiet" onClick={() => attempt(request('checkSite', { chromeId }).then(setReport))}>
          Check site
        </button>
        <button
          type="button"
          class="quiet"
          onClick={() => attempt(request('teachSite', { chromeId }).then(() => window.close()))}
        >
          Teach this site
        </button>
      </div>
      {report && <Report report={report} />}
    </>
  );
}
