import { ArrowUp, Square } from 'lucide-preact';
import type { VNode } from 'preact';
import { type StateUpdater, useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { LIMITS } from '../../../actions/limits.ts';
import { unsentKey } from '../../shared/ui-protocol.ts';
import { attempt, toast } from '../common/toast.tsx';
import { request } from '../common/worker.ts';

interface ComposerProps {
  chromeId: number;
  isUsable: boolean;
  isRunning: boolean;
}

/** Outlives the panel, for as long as the browser runs. */
function useUnsent(chromeId: number): [string, (text: StateUpdater<string>) => void] {
  const key = unsentKey(chromeId);
  const [typed, setTyped] = useState('');
  const [isLoaded, setLoaded] = useState(false);
  useEffect(() => {
    chrome.storage.session.get(key).then((stored) => {
      setTyped((since) => `${stored[key] ?? ''}${since}`);
      setLoaded(true);
    });
  }, [key]);
  useLayoutEffect(() => {
    if (isLoaded) void (typed ? chrome.storage.session.set({ [key]: typed }) : chrome.storage.session.remove(key));
  }, [key, typed, isLoaded]);
  return [typed, setTyped];
}

export function Composer({ chromeId, isUsable, isRunning }: ComposerProps): VNode {
  const [typed, setTyped] = useUnsent(chromeId);
  const [isSending, setSending] = useState(false);
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => box.current?.focus(), []);
  const text = typed.trim();
  const canSend = isUsable && !isRunning && !isSending && text !== '';

  async function send(event: Event): Promise<void> {
    event.preventDefault();
    if (!canSend) return;
    if (text.length > LIMITS.copilotPromptChars) {
      return toast('bad', `A message holds at most ${LIMITS.copilotPromptChars.toLocaleString('en')} characters.`);
    }
    setSending(true);
    box.current?.focus();
    if (await attempt(request('copilotPrompt', { chromeId, text }))) {
      setTyped((latest) => (latest.startsWith(typed) ? latest.slice(typed.length) : latest));
    }
    setSending(false);
  }

  function stop(): void {
    box.current?.focus();
    attempt(request('copilotStop', { chromeId }));
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter' && !event.shiftKey && !event.isComposing) send(event);
    if (event.key === 'Escape' && isRunning) stop();
  }

  return (
    <form class="composer" onSubmit={send}>
      <textarea
        ref={box}
        rows={1}
        aria-label="Message"
        placeholder="Ask about this tab"
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      {isRunning ? (
        <button key="stop" type="button" onClick={stop}>
          <Square />
          Stop
        </button>
      ) : (
        <button key="send" type="submit" class="primary" disabled={!canSend}>
          <ArrowUp />
          Send
        </button>
      )}
    </form>
  );
}
