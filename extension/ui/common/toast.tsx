import type { VNode } from 'preact';
import { messageOf } from '../../../actions/errors.ts';
import { Store, useStore } from './store.ts';
import { Notice, Sentence, type Tone } from './text.tsx';

const SHOWN_MS = { good: 4000, warn: 8000, bad: 10_000 };

const latest = new Store<{ tone: Tone; text: string } | undefined>();
let timer: ReturnType<typeof setTimeout> | undefined;

export function toast(tone: Tone, text: string): void {
  latest.set({ tone, text });
  clearTimeout(timer);
  timer = setTimeout(() => latest.set(undefined), SHOWN_MS[tone]);
}

/** Tells the owner if `work` fails, and optionally if it succeeds. Never rejects. */
export async function attempt(work: Promise<unknown>, success?: string): Promise<boolean> {
  try {
    await work;
    if (success) toast('good', success);
    return true;
  } catch (error) {
    toast('bad', messageOf(error));
    return false;
  }
}

/** It floats, so that a message moves no button. */
export function Toasts(): VNode {
  const shown = useStore(latest);
  return (
    <div class="toasts" role="status">
      {shown && (
        <Notice tone={shown.tone}>
          <Sentence text={shown.text} />
        </Notice>
      )}
    </div>
  );
}
