import { EventEmitter, once } from 'node:events';
import { startPracticeMailbox } from '../../cli/demo/mailbox/server.ts';
import { defer } from '../support/cleanup.ts';
import { servePages } from '../support/pages.ts';

/** Blocks the page between the press on "Send" and the click, for as long as the server likes. */
const PRESS_HOOK = `<script>
addEventListener('pointerdown', ({ target }) => {
  if (!target.closest('[data-action=send]')) return;
  const request = new XMLHttpRequest();
  request.open('POST', '/press', false);
  request.send();
}, true);
</script>`;

/** `press` comes before the click. `delivery` comes once the mail is kept, and before the page is told. */
type Checkpoint = 'press' | 'delivery';

export interface MailServer {
  url: string;
  /** How many mails with this subject it has kept. */
  count(subject: string): number;
  /** Keeps the page waiting at a checkpoint until `release`. */
  hold(checkpoint: Checkpoint): void;
  isWaitingAt(checkpoint: Checkpoint): boolean;
  release(): void;
}

/** The practice mailbox's page, in front of a server that counts every mail and can keep the page waiting. */
export async function startMailServer(): Promise<MailServer> {
  const mailbox = await startPracticeMailbox();
  defer(mailbox.close);
  const copyOf = async (path: string): Promise<string> => (await fetch(new URL(path, mailbox.url))).text();
  const subjects: string[] = [];
  const events = new EventEmitter();
  let held: Checkpoint | undefined;
  let waitingAt: Checkpoint | undefined;

  async function pass(checkpoint: Checkpoint): Promise<string> {
    if (held === checkpoint) {
      waitingAt = checkpoint;
      await once(events, 'release');
    }
    return '{}';
  }

  const site = await servePages({
    '/': (await copyOf('/')).replace('</head>', `${PRESS_HOOK}</head>`),
    '/mailbox.js': await copyOf('/mailbox.js'),
    '/mailbox.css': await copyOf('/mailbox.css'),
    '/api/mailbox': await copyOf('/api/mailbox'),
    '/press': () => pass('press'),
    '/api/send': ({ body }) => {
      subjects.push(JSON.parse(body).subject);
      return pass('delivery');
    },
  });
  return {
    url: `${site.origin}/`,
    count: (subject) => subjects.filter((kept) => kept === subject).length,
    hold(checkpoint) {
      held = checkpoint;
    },
    isWaitingAt: (checkpoint) => waitingAt === checkpoint,
    release() {
      held = waitingAt = undefined;
      events.emit('release');
    },
  };
}
