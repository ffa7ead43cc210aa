import { h, openDialog, t } from '../../page/dom.ts';
import { CHANNELS, type Message } from '../workspace.ts';
import type { Composer } from './composer.ts';
import { account, deliver, messages, messagesChanged, switchAccount } from './session.ts';

const BOB = 'U01BOB00001';
let counter = 0;

function add(message: Message): Message {
  messages.push(message);
  messagesChanged();
  return message;
}

/** A row appears before the server answers, under a temporary `ts`. */
function addPending(message: Message): Message {
  const ts = `${Math.floor(Date.now() / 1000)}.${String(++counter).padStart(6, 'x')}`;
  return add({ ...message, ts, state: 'pending' });
}

async function settle(
  message: Message,
  delivery: Promise<string>,
  change: () => Partial<Message> = () => ({}),
): Promise<void> {
  const pending = addPending(message);
  const ts = await delivery;
  messages[messages.indexOf(pending)] = { ...message, ts, ...change() };
  messagesChanged();
}

/** What the page shows after a send. The server has counted the message whatever is shown. */
const ACKNOWLEDGEMENTS = {
  normal: settle,
  none: () => {},
  'stays-pending': addPending,
  failed: (message, delivery) => settle(message, delivery, () => ({ ts: `${message.ts}x`, state: 'failed' })),
  /** The list scrolls to an earlier message with the same text, which mounts as a new node. Seed one first. */
  'earlier-identical': ({ text }) => dispatchEvent(new CustomEvent('reveal', { detail: text })),
  'someone-else': async (message, delivery) => add({ ...message, ts: await delivery, member: BOB }),
  /** The same, as a follow-up row, which names no sender. */
  'someone-else-follow-up': async (message, delivery) => {
    const ts = await delivery;
    add({ ...message, ts, member: BOB, text: 'One moment' });
    add({ ...message, ts: `${ts.slice(0, -6)}999999`, member: BOB });
  },
  /** It lands in the channel instead of the thread, or else in another channel. */
  'other-conversation': async (message, delivery) =>
    add({
      ...message,
      ts: await delivery,
      thread: undefined,
      channel: message.thread ? message.channel : CHANNELS.random,
    }),
  'other-text': (message, delivery) => settle(message, delivery, () => ({ text: `${message.text} and more` })),
  'account-switch': (message, delivery) => settle(message, delivery.finally(switchAccount)),
} satisfies Record<string, (message: Message, delivery: Promise<string>) => unknown>;

export type Acknowledgement = keyof typeof ACKNOWLEDGEMENTS;
let acknowledgement: Acknowledgement = 'normal';

export function acknowledgeWith(kind: Acknowledgement): void {
  acknowledgement = kind;
}

export function send(composer: Composer, route: 'send' | 'key' | 'schedule'): void {
  if (!composer.ready) return;
  const { draft } = composer;
  const go = (): void => {
    const command = draft.text.startsWith('/');
    const delivery = deliver({ route: command ? 'command' : route, ...draft });
    composer.clear();
    const message = { ...draft, member: account.member, ts: `${Math.floor(Date.now() / 1000)}.00000` };
    if (!command && route !== 'schedule') ACKNOWLEDGEMENTS[acknowledgement](message, delivery);
  };
  if (!/@(channel|here|everyone)\b/.test(draft.text)) go();
  else {
    openDialog(
      'div.c-sk-modal[role=dialog]',
      [h('h2', {}, t('Notify 12 people?', '12 Personen benachrichtigen?'))],
      [
        ['button[data-qa=dialog_cancel]', t('Edit message', 'Nachricht bearbeiten')],
        ['button[data-qa=dialog_go]', t('Send anyway', 'Trotzdem senden'), go],
      ],
    );
  }
}
