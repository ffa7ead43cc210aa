import { symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { startPracticeMailbox } from '../../cli/demo/mailbox/server.ts';
import { succeed } from '../package/run.ts';
import { connectAgent } from '../support/agent.ts';
import { CLI_ENTRY, cleanUp, defer, inlineFile, Postern, spawnTethered, until } from '../support/index.ts';
import { freePort } from '../support/pages.ts';
import { startSshd } from './sshd.ts';

afterEach(cleanUp);

/** `ssh` into the machine where this Postern is installed. */
function sshTo(postern) {
  symlinkSync(CLI_ENTRY, join(postern.home, 'postern'));
  return startSshd({ ...postern.env, PATH: `${postern.home}:${dirname(process.execPath)}:/usr/bin:/bin` });
}

async function expectOneSend(agent, owner) {
  const mailbox = await startPracticeMailbox();
  defer(mailbox.close);
  await owner.allow(mailbox.url);
  await owner.set('Allow sending', true);
  const file = inlineFile('data.bin', Buffer.alloc(300_000, 7));
  await agent.must('open', { url: mailbox.url });
  await agent.must('draft', { to: ['bob@example.test'], subject: 'From afar', body: 'Grüße', attachments: [file] });
  const { snapshot_id, digest } = await agent.must('seal');
  const request = { idempotency_key: 'afar', snapshot_id, digest };
  await agent.must('send', { ...request, wait_ms: 0 });
  await owner.answer('Approve and send');
  expect((await agent.must('send', request)).outcome).toBe('sent');
  expect(mailbox.deliveries).toMatchObject([{ body: 'Grüße', attachments: [{ sha256: file.sha256 }] }]);
}

test('the assistant runs `ssh laptop postern mcp`, and the bridge outlives that session', async () => {
  const laptop = new Postern();
  const agent = await connectAgent([...(await sshTo(laptop)), 'laptop', 'postern', 'mcp'], { PATH: laptop.env.PATH });
  await agent.must('tabs');
  await expectOneSend(agent, (await laptop.pairBrowser()).owner);
  await agent.close();
  await expect.poll(() => laptop.status()).toMatchObject({ agents: [], browsers: [{ connected: true }] });
});

test('the bridge is on the server, and the laptop has only `ssh -L` and the extension', async () => {
  const server = new Postern();
  const ssh = await sshTo(server);
  const laptopPort = await freePort();
  const issued = JSON.parse(await succeed([...ssh, 'server', `postern pair --json --port ${laptopPort}`]));
  const forward = `127.0.0.1:${laptopPort}:127.0.0.1:${(await server.status()).port}`;
  const openTunnel = () => spawnTethered([...ssh, '-N', '-L', forward, 'server']);
  const tunnel = openTunnel();
  await until(
    () =>
      fetch(issued.page).then(
        ({ ok }) => ok,
        () => false,
      ),
    'the forward',
  );

  const pairing = await (await server.redeem(issued)).json();
  expect(new URL(pairing.url).port).toBe(String(laptopPort));
  const { owner } = await server.launchBrowser();
  await owner.pair(pairing);

  const isConnected = async () => (await server.status()).browsers[0].connected;
  tunnel.stdin.end();
  await expect.poll(isConnected).toBe(false);
  openTunnel();
  await expect.poll(isConnected).toBe(true);
  await expectOneSend(await server.agent('assistant'), owner);
});
