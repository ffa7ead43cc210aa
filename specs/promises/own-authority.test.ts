import { beforeAll, expect, test } from 'vitest';
import { addressOf } from '../../actions/ids.ts';
import { commandFor, LyingBridge } from '../faults/lying-bridge.ts';
import { inlineFile, refIn, servePages, startPaired } from '../support/index.ts';

let owner, site, forbidden, liar, tab, ref;

const command = (action, args, more?) => commandFor(tab, action, args, more);
const outcomeOf = (sent) =>
  liar.request('run', sent).then(
    () => 'done',
    ({ code }) => code,
  );

beforeAll(async () => {
  const setup = await startPaired();
  owner = setup.owner;
  [site, forbidden] = await Promise.all([servePages(), servePages()]);
  await owner.allow(site.origin, 'Read');
  ({ tab } = await setup.agent.must('open', { url: site.page('<button onclick="record(1)">Pay</button>') }));
  await setup.agent.close();
  liar = await LyingBridge.replace(setup.postern, addressOf(tab).browser);
  ref = refIn((await liar.request('run', command('snapshot', {}))).page, 'Pay');
});

test('the extension refuses on its own when the bridge wrongly allows', async () => {
  expect(await outcomeOf(command('activate', { ref }))).toBe('read_only');
  expect(await outcomeOf(command('open', { url: forbidden.origin }))).toBe('site_not_allowed');
  expect(await outcomeOf(command('navigate', { url: forbidden.origin }))).toBe('site_not_allowed');
  expect(await outcomeOf(command('snapshot', {}, { agent: 'another' }))).toBe('tab_not_found');
  expect(await outcomeOf(command('snapshot', {}, { version: 2 }))).toBe('invalid_request');

  await owner.setMode(site.origin, 'Ask');
  expect(await outcomeOf(command('activate', { ref }, { withinMs: 6000 }))).toBe('approval_pending');

  await owner.setMode(site.origin, 'Act');
  for (const name of ['Allow page control', 'Enabled']) {
    await owner.set(name, false);
    expect(await outcomeOf(command('activate', { ref }))).toBe('disabled');
    await owner.set(name, true);
  }
  expect(site.records).toEqual([]);
  expect(forbidden.requests).toEqual([]);
});

test('a grant works once', async () => {
  const click = command('activate', { ref });
  expect([await outcomeOf(click), await outcomeOf(click)]).toEqual(['done', 'denied']);
  await expect.poll(() => site.records).toEqual([1]);
});

test('a file with the wrong size or hash is refused here too', async () => {
  const { base64: _, ...file } = inlineFile('note.txt', 'two tickets');
  for (const content of ['ten tickets', 'two tickets and more']) {
    const files = [{ ...file, bytes: Buffer.from(content) }];
    expect(await outcomeOf(command('upload', { ref, files: [file] }, { files }))).toBe('digest_mismatch');
  }
});
