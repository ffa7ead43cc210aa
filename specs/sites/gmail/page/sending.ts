import { h, openDialog, t } from '../../page/dom.ts';
import { confirmNatively } from '../../page/link.ts';
import type { SentMail } from '../server.ts';
import { type Compose, composes } from './compose.ts';
import { park, reinsert, say, saySending, saySent, saySentInTime, sayUndoable } from './notice.ts';
import { deliver, switchAccount, update } from './session.ts';

async function sendThen(compose: Compose, delivery: Promise<void>, then: () => void): Promise<void> {
  compose.close();
  saySending();
  await delivery;
  then();
}

/** What the page shows after a send. The server has counted the mail whatever is shown. */
const ACKNOWLEDGEMENTS = {
  normal: (compose, delivery) => sendThen(compose, delivery, saySentInTime),
  /** The compose closes, and any old notice stays as it is. */
  none: (compose) => compose.close(),
  'old-shown-again': (compose) => [compose.close(), park(false)],
  'old-reinserted': (compose) => [compose.close(), reinsert()],
  /** This compose stays open, while another one closes with a notice of its own. */
  'other-composer': (compose, delivery) => {
    const other = composes.find((one) => one !== compose);
    if (other) sendThen(other, delivery, saySent);
  },
  /** This compose closes, and the "Sending..." that an earlier send left on show ends. */
  'earlier-send': (compose, delivery) => [compose.close(), delivery.then(saySent)],
  'stays-sending': (compose, delivery) => sendThen(compose, delivery, () => {}),
  'other-notice': (compose, delivery) =>
    sendThen(compose, delivery, () => sayUndoable(t('Conversation archived.', 'Konversation archiviert.'))),
  error: (compose, delivery) =>
    sendThen(compose, delivery, () => say(t('Message could not be sent.', 'Nachricht konnte nicht gesendet werden.'))),
  'account-switch': (compose, delivery) => sendThen(compose, delivery, () => [switchAccount(), saySent()]),
} satisfies Record<string, (compose: Compose, delivery: Promise<void>) => unknown>;

export type Acknowledgement = keyof typeof ACKNOWLEDGEMENTS;
let acknowledgement: Acknowledgement = 'normal';

export function acknowledgeWith(kind: Acknowledgement): void {
  acknowledgement = kind;
}

function prompt(text: string, action?: [label: string, act: () => void]): void {
  const cancel = action ? t('Cancel', 'Abbrechen') : 'OK';
  openDialog(
    'div.Kj-JD[role=alertdialog]',
    [h('div', {}, text)],
    [
      ['button[name=cancel]', cancel],
      ...(action ? [['button[name=ok]', ...action] as [string, string, () => void]] : []),
    ],
  );
}

/** Text left in a recipient row goes along, as it does when the press on Send takes the focus from it. */
export function send(compose: Compose, route: SentMail['route']): void {
  for (const row of Object.values(compose.recipients.rows)) row.commit();
  const { to, cc, bcc, subject, body, attachments } = compose.mail;
  const go = (): void => {
    const { thread } = compose.placing;
    if (route === 'send-and-archive' && thread) update(thread, { folder: 'archive' });
    ACKNOWLEDGEMENTS[acknowledgement](compose, deliver({ route, ...compose.mail }));
  };
  if (to.length + cc.length + bcc.length === 0) {
    prompt(t('Please specify at least one recipient.', 'Geben Sie mindestens einen Empfänger an.'));
  } else if (!subject) {
    prompt(t('Send this message without a subject?', 'Ohne Betreff senden?'), [
      t('Send anyway', 'Trotzdem senden'),
      go,
    ]);
  } else if (attachments.length > 0 || !/\bI have attached\b/i.test(body)) go();
  else if (confirmNatively(t('There are no files attached. Send anyway?', 'Kein Anhang. Trotzdem senden?'))) go();
}

export function schedule(compose: Compose): void {
  const later = (): void => {
    deliver({ route: 'schedule', ...compose.mail });
    compose.close();
    sayUndoable(t('Send scheduled for tomorrow.', 'Senden für morgen geplant.'));
  };
  openDialog(
    'div[role=dialog]',
    [h('h2', {}, t('Schedule send', 'Senden planen'))],
    [
      ['button', t('Cancel', 'Abbrechen')],
      ['div.Az[role=menuitem]', t('Tomorrow morning', 'Morgen früh'), later],
    ],
  );
}
