import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ACTION_VERSIONS } from '../../actions/catalog.ts';
import { LIMITS } from '../../actions/limits.ts';
import { FROM_AGENT, FROM_BROWSER } from '../../actions/wire/tables.ts';
import { startDaemon, startWithTab } from '../link/local-daemon.ts';
import { closing, SITE, StandIn } from '../link/stand-in.ts';
import { inlineFile } from '../support/index.ts';

const saying = (words: string) => expect.stringContaining(words);

test("another agent's tab or ref is answered like one that never was, and no command leaves", async () => {
  const { agent, browser, ada, tab, ref } = await startWithTab();
  const eve = await agent('eve');
  expect(await eve.ask('snapshot', { tab })).toMatchObject({ error: 'tab_not_found' });
  expect(await eve.ask('snapshot', {})).toMatchObject({ error: 'tab_not_found' });
  for (const other of [ref, 'e191', 'e911', 'ez']) {
    expect(await eve.ask('activate', { ref: other })).toMatchObject({
      error: 'stale_ref',
      message: `${other} is not from a page in one of your tabs.`,
    });
  }
  const own = `e${(await browser.addTab('eve')).slice(1)}1`;
  expect(await eve.ask('drag', { ref: own, to: ref })).toMatchObject({ error: 'stale_ref' });
  expect(browser.commands).toEqual([]);
  expect(await ada.ask('activate', { ref })).toEqual({ tab });
});

test('with no tab, a call goes to the last one used, and never to another once that was taken back', async () => {
  const { browser, ada, tab: first, ref } = await startWithTab();
  expect(await ada.ask('snapshot', {})).toEqual({ tab: first });
  const { tab: second } = await ada.ask('open', { url: SITE });
  const { tab: third } = await ada.ask('open', { url: SITE });
  expect(await ada.ask('close', {})).toEqual({ tab: third, closed: true });
  expect(await ada.ask('snapshot', {})).toEqual({ tab: second });
  await ada.ask('activate', { ref });
  await browser.dropTab(first);
  expect(await ada.ask('close', {})).toMatchObject({ error: 'tab_not_found' });
});

test('several browsers: open needs a choice, tabs merges them, and a ref finds its own', async () => {
  const { pair, browser, ada, tab } = await startWithTab();
  const second = await pair();
  expect(await ada.ask('open', { url: SITE })).toMatchObject({
    error: 'invalid_request',
    message: saying('"Chrome", "Chrome 2"'),
  });
  expect(await ada.ask('open', { url: SITE, browser: 'Edge' })).toMatchObject({ browsers: ['Chrome', 'Chrome 2'] });
  const { tab: there } = await ada.ask('open', { url: SITE, browser: 'chrome 2' });
  await ada.ask('activate', { ref: `e${String(there).slice(1)}1` });
  expect([browser.commands.length, second.commands.length]).toEqual([0, 2]);
  expect(await ada.ask('tabs', {})).toEqual({
    tabs: [
      { tab, browser: 'Chrome' },
      { tab: there, browser: 'Chrome 2' },
    ],
    browsers: ['Chrome', 'Chrome 2'],
  });
  second.state.policy.switches.enabled = false;
  await second.tell();
  expect(await ada.ask('tabs', {})).toMatchObject({
    tabs: [{ tab }],
    unlisted: [{ browser: 'Chrome 2', error: 'disabled' }],
  });
});

test('a refused site is requested only if it could be allowed, and a dark tab can still be left', async () => {
  const { browser, ada, url } = await startWithTab();
  for (const address of ['https://new.example/secret', 'http://plain.example/', 'file:///notes.txt', url]) {
    expect(await ada.ask('open', { url: address })).toMatchObject({ error: 'site_not_allowed' });
  }
  const tab = await browser.addTab('ada', 'https://sso.example');
  expect(await ada.ask('snapshot', { tab })).toMatchObject({
    error: 'site_not_allowed',
    origin: 'https://sso.example',
  });
  for (const [action, args] of [
    ['handoff', { reason: 'Sign in' }],
    ['navigate', { go: 'back' }],
    ['navigate', { url: SITE }],
    ['close', {}],
  ] as const) {
    expect(await ada.ask(action, { tab, ...args })).toMatchObject({ tab });
  }
  expect(browser.requestedSites).toEqual(['https://new.example', 'https://sso.example']);
  expect(browser.commands.map(({ action }) => action)).toEqual(['handoff', 'navigate', 'navigate', 'close']);
});

test('each operation has a grant of its own in the journal, which holds no typed value or path', async () => {
  const { browser, ada, ref, paths } = await startWithTab();
  const fill = () => ada.ask('fill', { fields: [{ ref, value: 'typed-value' }] });
  await ada.ask('open', { url: `${SITE}/private-path` });
  for (const mode of ['ask', 'read'] as const) {
    browser.state.policy.sites = [{ origin: SITE, mode }];
    await browser.tell();
    await fill();
  }
  const [opened, filled] = browser.commands.map(({ grant }) => grant);
  const common = { at: expect.any(Number), agent: 'ada', browser: 'Chrome', site: SITE };
  expect(opened).not.toBe(filled);
  expect(await ada.remote.request('journal', { limit: 9, agent: 'ada' })).toEqual([
    { ...common, action: 'fill', decision: 'deny: read_only', outcome: 'read_only' },
    { ...common, action: 'fill', decision: 'ask: mode ask', outcome: 'ok', grant: filled },
    { ...common, action: 'open', decision: 'allow: mode act', outcome: 'ok', grant: opened },
  ]);
  expect(readFileSync(`${paths.database}-wal`, 'latin1')).not.toMatch(/typed-value|private-path/);
});

test('a file with a wrong size or hash never reaches the browser', async () => {
  const { browser, ada, ref, paths } = await startWithTab();
  const file = inlineFile('note.txt', 'two tickets');
  const { sha256 } = await ada.remote.request('addArtifact', { name: 'staged.txt', bytes: Buffer.from('staged') });
  const upload = async (named: object) => (await ada.ask('upload', { ref, files: [named] })).error;
  expect(await upload({ ...file, size: 3 })).toBe('digest_mismatch');
  expect(await upload({ ...file, sha256 })).toBe('digest_mismatch');
  expect(await upload({ sha256, size: 3 })).toBe('digest_mismatch');
  expect(await upload({ ...file, base64: 'not base64!' })).toBe('invalid_request');
  expect(await upload({ ...file, size: LIMITS.fileBytes + 1 })).toBe('too_large');
  expect(await upload({ sha256: file.sha256 })).toBe('invalid_request');
  expect(browser.commands).toEqual([]);

  await ada.ask('upload', { ref, files: [file, { sha256 }] });
  expect(browser.commands[0]?.files?.map(({ name, bytes }) => [name, String(Buffer.from(bytes))])).toEqual([
    ['note.txt', 'two tickets'],
    ['staged.txt', 'staged'],
  ]);
  expect(JSON.stringify(browser.commands[0]?.args)).not.toContain('base64');
  expect(await ada.ask('artifacts', {})).toEqual({ artifacts: [{ name: 'staged.txt', size: 6, sha256 }] });
  writeFileSync(join(paths.artifacts, sha256), 'forged');
  expect(await upload({ sha256 })).toBe('digest_mismatch');
});

test('an action that the two ends speak differently is refused, naming the side to update', async () => {
  const { code, agent } = await startDaemon();
  const browser = new StandIn(code());
  browser.actions = { ...ACTION_VERSIONS, open: 99, snapshot: 0 };
  await (await browser.connect()).addTab('ada');
  const ada = await agent();
  expect(await ada.ask('open', { url: SITE })).toMatchObject({ message: saying('The bridge is older') });
  expect(await ada.ask('snapshot', {})).toMatchObject({
    message: saying('The extension is older'),
    next: saying('restart the browser'),
  });
  expect(await ada.remote.request('call', { action: 'tabs', version: 0, args: {} })).toMatchObject({
    failure: { message: saying('The client is older') },
  });
  expect(browser.commands).toEqual([]);
});

test('every request that a role may make has a handler', async () => {
  const { browser, ada } = await startWithTab();
  for (const [{ remote }, methods] of [
    [ada, FROM_AGENT],
    [browser, FROM_BROWSER],
  ] as const) {
    for (const method of Object.keys(methods)) {
      await expect(remote.request(method as never, 0 as never), method).rejects.toThrow('expected object');
    }
  }
});

test('a renamed browser keeps its own activity', async () => {
  const { pair, browser, ada, tab } = await startWithTab();
  const other = await pair();
  await ada.ask('snapshot', { tab });
  browser.state.name = 'Work';
  await browser.tell();
  expect(await browser.remote.request('activity', { limit: 1 })).toMatchObject([
    { browser: 'Work', action: 'snapshot' },
  ]);
  expect(await other.remote.request('activity', { limit: 1 })).toEqual([]);
});

test('a pause reaches a browser that was away, once', async () => {
  const { pair, browser, ada, tab } = await startWithTab();
  const away = await pair();
  away.channel.close();
  expect(await ada.remote.request('pause', {})).toEqual(['Chrome', 'Chrome 2']);
  expect(await ada.ask('snapshot', { tab })).toMatchObject({ error: 'disabled' });
  expect(await ada.ask('artifacts', {})).toMatchObject({ error: 'disabled' });
  await away.connect();
  await away.tell();
  for (const each of [browser, away]) {
    expect(each.state.policy.switches.enabled).toBe(false);
    each.state.policy.switches.enabled = true;
    await each.connect();
    expect(each.state.policy.switches.enabled).toBe(true);
  }
});

test('unpair and rotate close connections for good, and a number is never reused', async () => {
  const { pair, agent, code, browser, ada } = await startWithTab();
  const other = await pair();
  await expect(ada.remote.request('unpair', { browser: 'Edge' })).rejects.toThrow('No paired browser');
  expect(await ada.remote.request('unpair', { browser: 'Chrome 2' })).toEqual(['Chrome 2']);
  await closing(other.channel);
  await expect(other.connect()).rejects.toMatchObject({ kind: 'refused' });

  const unusedCode = code();
  expect(await ada.remote.request('rotate', {})).toEqual(['Chrome']);
  await Promise.all([closing(browser.channel), closing(ada)]);
  for (const old of [browser, new StandIn(unusedCode)])
    await expect(old.connect()).rejects.toMatchObject({ kind: 'refused' });
  expect((await pair()).id).toBe(3);
  expect(await (await agent()).ask('tabs', {})).toEqual({ tabs: [], browsers: ['Chrome'] });
});
