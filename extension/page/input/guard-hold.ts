// The page's half of "Guard". It holds back only what the tab's debugger would not see: a form or a pop-up in a new tab,
// a new socket or shared worker, and a message to a service worker.
import type { Write } from '../../../authz/request-fields.ts';
import { endpointKind, keyOfHeld } from '../../../authz/writes.ts';
import { ACTION_EVENT, CHANNEL_EVENT, type GuardLeave, OWN_WINDOW_EVENT } from '../../shared/page-calls/form-hold.ts';
import { noteSecrets } from '../dom/secrets.ts';
import { opensNewTab, submittedBy } from '../dom/submission.ts';
import { beforeDefault } from './background-tabs.ts';
import { beginHold } from './form-hold.ts';

const MOST_HELD = 20;

let held: Write[] = [];

function bodyOf(form: HTMLFormElement, submitter?: HTMLElement): string {
  const entries = [...new FormData(form, submitter)];
  return String(
    new URLSearchParams(entries.map(([name, value]) => [name, value instanceof File ? value.name : value])),
  );
}

export function guardPage({ all, marked, once, isRepeat }: GuardLeave): void {
  function holdUnlessLet(event: Event, method: string, url: string, text = ''): void {
    const write = { method, url, type: 'Page', body: { text, isWhole: true } };
    if (all || marked.includes(endpointKind(write))) return;
    const allowed = once.indexOf(keyOfHeld(write));
    if (allowed >= 0) return void once.splice(allowed, 1);
    event.preventDefault();
    noteSecrets();
    if (held.length < MOST_HELD) held.push(write);
  }

  function onSubmit(event: Event, signal: AbortSignal): void {
    const { target: form, submitter } = event as SubmitEvent;
    if (!(form instanceof HTMLFormElement)) return;
    const judge = (): void => {
      const { method, target, window } = submittedBy(form, (submitter as HTMLButtonElement | null) ?? undefined);
      if (method !== 'DIALOG' && opensNewTab(window))
        holdUnlessLet(event, method, target, bodyOf(form, submitter ?? undefined));
    };
    // The page's own handlers may send it by script, or aim it elsewhere.
    if (event.type === 'submit') beforeDefault(event, judge, signal);
    else judge();
  }

  const { signal } = beginHold(onSubmit, isRepeat);
  const onWindow = (event: Event): void => {
    if (opensNewTab(String((event as CustomEvent).detail) || '_blank'))
      holdUnlessLet(event, 'POP-UP', document.baseURI);
  };
  const onChannel = (event: Event): void => {
    const [method = '', url = ''] = String((event as CustomEvent).detail).split(' ');
    if (URL.canParse(url)) holdUnlessLet(event, method, url);
  };
  addEventListener(OWN_WINDOW_EVENT, onWindow, { signal });
  addEventListener(CHANNEL_EVENT, onChannel, { signal });
  dispatchEvent(new Event(ACTION_EVENT));
}

export function takeHeldWrites(): Write[] {
  const writes = held;
  held = [];
  return writes;
}
