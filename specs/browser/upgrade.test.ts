import { createServer, request as forward } from 'node:http';
import { expect, test } from 'vitest';
import { startPracticeMailbox } from '../../cli/demo/mailbox/server.ts';
import { copyOfBuild } from '../package/build-copy.ts';
import { succeed } from '../package/run.ts';
import { defer, listen, startPaired } from '../support/index.ts';

/** The practice mailbox, behind a server that holds each send until it is let go. */
async function slowMailbox() {
  const mailbox = await startPracticeMailbox();
  defer(mailbox.close);
  const held = [];
  const front = createServer((request, response) => {
    const pass = () => {
      const options = { method: request.method, headers: request.headers };
      const relay = (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers));
      request.pipe(forward(new URL(request.url, mailbox.url), options, relay));
    };
    if (request.url === '/api/send') held.push(pass);
    else pass();
  });
  return { url: `http://127.0.0.1:${(await listen(front)).port}/`, deliveries: mailbox.deliveries, held };
}

test('a newer command replaces the bridge, and loses no send, waiting or dispatched', async () => {
  const { postern, owner, agent } = await startPaired();
  const mailbox = await slowMailbox();
  await owner.allow(mailbox.url);
  await owner.set('Allow sending', true);
  await agent.must('open', { url: mailbox.url });
  await agent.must('draft', { to: ['bob@example.test'], subject: 'Across upgrades', body: 'Hello' });
  const { snapshot_id, digest } = await agent.must('seal');
  const request = { idempotency_key: 'once', snapshot_id, digest };
  expect((await agent.must('send', { ...request, wait_ms: 0 })).outcome).toBe('pending');
  const [second, third] = ['98.0.0', '99.0.0'].map((version) => [process.execPath, copyOfBuild({ version })]);
  const standing = async () => {
    const { version, browsers } = await postern.status();
    return [version, browsers.map(({ connected }) => connected)];
  };

  await succeed([...second, 'receipts'], postern);
  await expect.poll(standing).toEqual(['98.0.0', [true]]);
  expect((await agent.must('send', { ...request, wait_ms: 0 })).outcome).toBe('pending');

  await owner.answer('Approve and send');
  await expect.poll(() => mailbox.held).toHaveLength(1);
  const upgrading = succeed([...third, 'receipts', '--json'], postern);
  await expect.poll(async () => (await agent.call('tabs')).message).toContain('stopping');
  mailbox.held[0]();
  expect(JSON.parse(await upgrading)).toMatchObject([{ idempotency_key: 'once', outcome: 'sent' }]);

  await expect.poll(standing).toEqual(['99.0.0', [true]]);
  expect((await agent.must('send', request)).outcome).toBe('sent');
  expect(mailbox.held).toHaveLength(1);
  expect(mailbox.deliveries).toHaveLength(1);
});
