// What a client needs beyond calling a tool, in each era of MCP, from the SDK's own client.
import { readFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { beforeAll, describe, expect, test } from 'vitest';
import { ACTION_NAMES } from '../../actions/catalog.ts';
import { SITE, StandIn } from '../link/stand-in.ts';
import { CLI_ENTRY, defer, Postern, parseResult } from '../support/index.ts';

const LATEST = 'postern://shares/latest';
const postern = new Postern();
let browser;

beforeAll(async () => {
  browser = await new StandIn(await postern.pairingCode()).connect();
});

describe.each([
  ['2026-07-28', { pin: '2026-07-28' }, -32602],
  ['2025-11-25', 'legacy', -32002],
])('revision %s', (revision, mode, missingCode) => {
  const isModern = mode !== 'legacy';
  const client = new Client({ name: `Codex ${revision}`, version: '1' }, { versionNegotiation: { mode } });
  const errorCodes = [];
  const call = async (name, args, options) =>
    parseResult((await client.callTool({ name, arguments: args }, options)).content[0].text);

  beforeAll(async () => {
    const transport = new StdioClientTransport({
      command: process.execPath,
      args: [CLI_ENTRY, 'mcp'],
      env: postern.env,
    });
    defer(() => client.close());
    await client.connect(transport);
    // The client gives both codes of a missing resource as one.
    const { onmessage } = transport;
    transport.onmessage = (message) => {
      if (message.error) errorCodes.push(message.error.code);
      onmessage(message);
    };
  });

  test('lists the tools, and names the agent after its client', async () => {
    expect(client.getNegotiatedProtocolVersion()).toBe(revision);
    expect(client.getInstructions()).toContain('`seal`');
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(ACTION_NAMES);
    browser.answer = undefined;
    await call('open', { url: SITE });
    expect(browser.commands.at(-1).agent).toMatch(new RegExp(`^codex-${revision}-[0-9a-f]{6}$`));
    expect(await call('open', {})).toMatchObject({ error: 'invalid_request' });
  });

  test('progress reaches the client, and its cancellation the browser', async () => {
    let signal;
    browser.answer = (_command, exchange) => {
      ({ signal } = exchange);
      exchange.progress({ message: 'Looking' });
      return new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
    };
    const cancellation = new AbortController();
    const onprogress = ({ message }) => message === 'Looking' && cancellation.abort('Seen enough');
    await expect(call('snapshot', {}, { signal: cancellation.signal, onprogress })).rejects.toThrow('Seen enough');
    await expect.poll(() => signal.aborted).toBe(true);
  });

  test('a result past what the client delivers goes on behind a cursor', async () => {
    const page = Array.from({ length: 5000 }, (_, row) => `text "Row ${row}"`).join('\n');
    browser.answer = async ({ tab }) => ({ head: { tab }, page });
    const parts = [await call('snapshot', { max_bytes: 200_000 })];
    while (parts.at(-1).cursor) parts.push(await call('snapshot', { cursor: parts.at(-1).cursor }));
    for (const { text } of parts)
      expect([text.length < 40_000, /<\/untrusted-page \w+>$/.test(text)]).toEqual([true, true]);
    expect(parts.flatMap(({ text }) => text.match(/^text .*/gm)).join('\n')).toBe(page);
  });

  test('a subscriber hears of a new share, and reads it', async () => {
    const heard = [];
    for (const method of ['notifications/resources/list_changed', 'notifications/resources/updated'])
      client.setNotificationHandler(method, ({ params }) => void heard.push(params?.uri ?? 'list'));
    if (isModern) await client.listen({ resourcesListChanged: true, resourceSubscriptions: [LATEST] });
    else await client.subscribeResource({ uri: LATEST });
    await browser.remote.request('share', { kind: 'page', url: SITE, title: 'Shop', text: `Sent under ${revision}` });
    await expect.poll(() => heard).toEqual(['list', LATEST]);
    const [, newest] = (await client.listResources()).resources;
    expect((await client.readResource(newest)).contents[0].text).toContain(`Sent under ${revision}`);
    await expect(client.readResource({ uri: 'postern://shares/s99' })).rejects.toThrow('no such share');
    expect(errorCodes).toEqual([missingCode]);
  });
});

test.skipIf(process.platform !== 'linux')(
  'the bridge descends from no client, so one that ends its descendants spares it',
  async () => {
    await postern.cli('stop');
    const agent = await postern.agent();
    await agent.must('receipts');
    const ancestors = [];
    for (
      let { pid } = await postern.status();
      pid > 0;
      pid = Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1])
    )
      ancestors.push(pid);
    expect(ancestors).not.toContain(agent.pid);
  },
);
