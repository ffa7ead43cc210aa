import { className, control, fill, h, t } from '../../page/dom.ts';
import { server } from '../../page/link.ts';
import { options } from './session.ts';

// One node serves every notice. When idle it is parked above the page with its last content still in it.
const content = h('div.vh');
export const notice = h('div.b8.UC.x-notice[role=alert]', { style: 'top:-10000px' }, h('div.J-J5-Ji', {}, content));

export function park(parked = true): void {
  notice.classList.toggle(className('bAp'), !parked);
  notice.style.top = parked ? '-10000px' : 'calc(100vh - 44px)';
}

export function say(text: string, links: Record<string, string> = {}): void {
  const made = Object.entries(links).map(([id, label]) => control(`span.bAo.x-pad#${id}[role=link]`, park, {}, label));
  fill(content, h('span.aT', {}, h('span.bAq', {}, text), ...made));
  park(false);
}

export function sayUndoable(text: string): void {
  say(text, { link_undo: t('Undo', 'Rückgängig') });
}

export function saySending(): void {
  say(t('Sending...', 'Wird gesendet...'), { link_undo: t('Cancel', 'Abbrechen') });
}

/** Sources differ on whether "View message" comes with Undo or after it. */
export async function saySentInTime(): Promise<void> {
  if (!options.undoMs) return saySent();
  sayUndoable(t('Message sent', 'Nachricht gesendet'));
  await server('undoWindow');
  say(t('Message sent', 'Nachricht gesendet'), { link_vsm: t('View message', 'Nachricht ansehen') });
}

export function saySent(): void {
  say(t('Message sent', 'Nachricht gesendet'), {
    link_undo: t('Undo', 'Rückgängig'),
    link_vsm: t('View message', 'Nachricht ansehen'),
  });
}

/** Takes the old content out and puts the same nodes back. */
export function reinsert(): void {
  fill(content, ...content.childNodes);
  park(false);
}
