import { PanelRight, Send } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { LIMITS } from '../../../actions/limits.ts';
import { openCopilot } from '../common/chrome.ts';
import { attempt, toast } from '../common/toast.tsx';
import { request } from '../common/worker.ts';

export function CopilotButton({ chromeId }: { chromeId: number }): VNode {
  return (
    <button type="button" onClick={() => attempt(openCopilot(chromeId).then(() => window.close()))}>
      <PanelRight />
      Open tab copilot
    </button>
  );
}

export function SendPage({ chromeId }: { chromeId: number }): VNode {
  const [note, setNote] = useState('');
  const [isBusy, setBusy] = useState(false);

  async function send(): Promise<void> {
    const said = await request('sendPage', { chromeId, note });
    toast('good', said ?? 'Sent.');
    setNote('');
  }

  async function onSubmit(event: Event): Promise<void> {
    event.preventDefault();
    if (isBusy) return;
    setBusy(true);
    await attempt(send());
    setBusy(false);
  }

  return (
    <form class="send-page row" onSubmit={onSubmit}>
      <input
        class="note grow"
        type="text"
        aria-label="Note"
        placeholder="Note"
        autocomplete="off"
        maxLength={LIMITS.phraseChars}
        value={note}
        onInput={(event) => setNote(event.currentTarget.value)}
      />
      <button type="submit" aria-busy={isBusy} title="Sends this page or the selection once, and grants nothing">
        <Send />
        Send page to assistant
      </button>
    </form>
  );
}
