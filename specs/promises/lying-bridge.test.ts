import { beforeAll, expect, test } from 'vitest';
import { addressOf } from '../../actions/ids.ts';
import { startPracticeMailbox } from '../../cli/demo/mailbox/server.ts';
import { commandFor, LyingBridge } from '../faults/lying-bridge.ts';
import { defer, inlineFile, refIn, type Setup, servePages, startPaired, stopWorker, until } from '../support/index.ts';

let setup: Setup;
let mailbox;
let liar: LyingBridge;
let tab: string;

beforeAll(async () => {
  [setup, mailbox] = await Promise.all([startPaired(), startPracticeMailbox()]);
  defer(mailbox.close);
  await setup.owner.allow(mailbox.url, 'Act');
  await setup.owner.set('Allow sending', true);
  ({ tab } = await setup.agent.must('open', { url: mailbox.url }));
  await setup.agent.close();
  liar = await LyingBridge.replace(setup.postern, addressOf(tab).browser);
});

const run = (action, args, files?) => liar.request('run', commandFor(tab, action, args, { files }));
const offer = (...sends) => liar.request('openSends', { sends });
const dispatch = ({ id, digest }) => liar.request('dispatchSend', { id, digest });
const deliveriesOf = (subject) => mailbox.deliveries.filter((mail) => mail.subject === subject).length;

async function sealed(subject) {
  await run('draft', { to: ['bob@practice.test'], subject, body: 'Hello' });
  const { snapshot_id: snapshotId, digest } = (await run('seal', {})).head;
  return {
    id: subject,
    snapshotId,
    digest,
    tab,
    agent: 'assistant',
    requestedAt: Date.now(),
    audienceUnsettled: false,
  };
}

test('a dispatch that the owner never approved activates nothing', async () => {
  const send = await sealed('Unapproved');
  await dispatch(send);
  await offer(send);
  await dispatch(send);
  expect(liar.settled.get(send.id)).toEqual({ outcome: 'not_sent', reason: 'not_approved' });
  const args = { idempotency_key: 'k', snapshot_id: send.snapshotId, digest: send.digest };
  await expect(run('send', args)).rejects.toMatchObject({ code: 'invalid_request' });
  expect(deliveriesOf('Unapproved')).toBe(0);
});

test('a dispatch that the owner denied activates nothing', async () => {
  const send = await sealed('Denied');
  await offer(send);
  await setup.owner.answer('Deny');
  await offer(send);
  await dispatch(send);
  expect(liar.settled.get(send.id)).toMatchObject({ outcome: 'not_sent', reason: 'denied' });
  expect(deliveriesOf('Denied')).toBe(0);
});

test('an approval cannot be moved to another seal', async () => {
  const forged = { ...(await sealed('Forged')), id: 'Shown' };
  const shown = await sealed('Shown');
  await offer(shown);
  await setup.owner.answer('Approve and send');
  await offer(forged);
  await dispatch(forged);
  expect(liar.settled.get('Shown')).toEqual({ outcome: 'not_sent', reason: 'not_approved' });
  expect(mailbox.deliveries).toEqual([]);
});

test('a replayed dispatch activates once: at the same time, afterwards, under a new ID, and after a restart', async () => {
  const send = await sealed('Replayed');
  // This page keeps its composer, so that a second click would deliver a second mail.
  const page = await setup.browser.find(({ url }) => url === mailbox.url, 'the mailbox');
  await page.eval(() => {
    document.querySelector('[data-composer]').remove = function () {
      this.hidden = true;
      this.style.display = 'none';
    };
  });
  await offer(send);
  await setup.owner.answer('Approve and send');
  await until(() => liar.approved.includes(send.id), 'the approval');
  await Promise.all([dispatch(send), dispatch(send), dispatch(send)]);
  expect(liar.settled.get(send.id)).toMatchObject({ outcome: 'sent', evidence: 'notice' });
  await page.eval(() => Object.assign(document.querySelector('[data-composer]'), { hidden: false, style: '' }) && null);

  await offer(send);
  await dispatch(send);
  await stopWorker(setup.browser);
  await setup.owner.onPage('approvals.html', async () => {
    const renamed = { ...send, id: 'Renamed' };
    await until(
      () =>
        offer(send, renamed).then(
          () => true,
          () => false,
        ),
      'the worker to return',
    );
    await Promise.all([dispatch(send), dispatch(renamed)]);
  });
  expect(liar.settled.get('Renamed')).toMatchObject({ outcome: 'not_sent' });
  expect(liar.settled.get(send.id)).toMatchObject({ outcome: 'sent', evidence: 'notice' });
  expect(deliveriesOf('Replayed')).toBe(1);
});

test('a form in a frame is judged by its own site, when it is sealed and when it is sent', async () => {
  const inner = await servePages({ '/': '<form method="post" action="/pay"><button>Pay</button></form>' });
  const outer = await servePages({ '/': `<iframe src="${inner.origin}/"></iframe>` });
  await setup.owner.allow(outer.origin, 'Act');
  await setup.owner.allow(inner.origin, 'Read');
  const ref = refIn((await run('navigate', { url: outer.origin })).page, 'Pay');
  await expect(run('seal', { ref })).rejects.toMatchObject({ code: 'read_only' });

  await setup.owner.setMode(inner.origin, 'Ask');
  const { snapshot_id: snapshotId, digest } = (await run('seal', { ref })).head;
  const about = { tab, agent: 'assistant', requestedAt: Date.now(), audienceUnsettled: false };
  const send = { ...about, id: 'Framed', snapshotId, digest };
  await offer(send);
  await setup.owner.answer('Approve and send');
  await setup.owner.setMode(inner.origin, 'Read');
  await dispatch(send);
  expect(liar.settled.get(send.id)).toEqual({ outcome: 'not_sent', reason: 'read_only' });
  expect(inner.requests.filter(({ method }) => method === 'POST')).toEqual([]);
});

test.each([
  ['hash', { bytes: Buffer.from('tampered') }],
  ['size', { size: 9 }],
])('a file with the wrong %s is refused again in the extension', async (_what, lie) => {
  const { base64: _base64, ...facts } = inlineFile('note.txt', 'original');
  const file = { ...facts, bytes: Buffer.from('original'), ...lie };
  await expect(run('draft', { attachments: [facts] }, [file])).rejects.toMatchObject({ code: 'digest_mismatch' });
});
