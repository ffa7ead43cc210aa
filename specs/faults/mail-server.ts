import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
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

type Answer = { afterMs?: number; error?: 'unkept' | 'kept' };
type Mail = { to: string; subject: string; body: string; files: number };

export interface MailServer {
  url: string;
  /** How many mails with this subject it has kept. */
  count(subject: string): number;
  /** The address of a page with a draft of its own. */
  newDraft(): string;
  /** Those mails as they were delivered. */
  kept(subject: string): Mail[];
  /** How the next mail is answered: late, or with an error that comes before or after it is kept. */
  answerNext(how: Answer): void;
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
  const mails: Mail[] = [];
  /** As on a real webmail, the server keeps a draft's files, whichever tab they came from. A page's address names its draft. */
  const uploads: (string | undefined)[] = [];
  let drafts = 0;
  let next: Answer = {};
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
    '/api/uploads': ({ headers }) => JSON.stringify({ id: uploads.push(headers.referer) }),
    '/api/send': async ({ body: json, headers }, response) => {
      const [{ afterMs = 0, error }, { to, subject, body }] = [next, JSON.parse(json)];
      next = {};
      if (error !== 'unkept')
        mails.push({ to, subject, body, files: uploads.filter((draft) => draft === headers.referer).length });
      const [text] = await Promise.all([pass('delivery'), sleep(afterMs)]);
      if (error) response.statusCode = error === 'kept' ? 502 : 500;
      return error ? '{"error":"The server failed."}' : text;
    },
  });
  const kept = (subject: string): Mail[] => mails.filter((mail) => mail.subject === subject);
  return {
    url: `${site.origin}/`,
    count: (subject) => kept(subject).length,
    kept,
    newDraft() {
      const path = `/draft-${++drafts}`;
      site.routes[path] = site.routes['/'];
      return site.origin + path;
    },
    answerNext(how) {
      next = how;
    },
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
