import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { CallToolResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { beforeAll, expect, test } from 'vitest';
import { ACTION_NAMES } from '../../actions/catalog.ts';
import { COPILOT_INSTRUCTIONS } from '../../cli/mcp/instructions.ts';
import { run } from '../package/run.ts';
import { CLI_ENTRY, inlineFile, Postern, parseResult, temporaryFolder } from '../support/index.ts';
import { canLinkFiles } from '../support/links.ts';

const postern = new Postern();
let agent;

beforeAll(async () => {
  agent = await postern.agent();
});

test('the tool list is small and annotated, and the instructions teach the flow', async () => {
  const { tools } = await agent.client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(ACTION_NAMES);
  expect(Buffer.byteLength(JSON.stringify({ tools }))).toBeLessThanOrEqual(12_000);
  const readOnly = tools.filter(({ annotations }) => annotations.readOnlyHint).map(({ name }) => name);
  expect(readOnly.sort()).toEqual([
    'artifacts',
    'read',
    'receipts',
    'screenshot',
    'shares',
    'snapshot',
    'tabs',
    'wait',
  ]);
  expect(tools.find(({ name }) => name === 'send').annotations).toMatchObject({ idempotentHint: true });
  expect(agent.client.getInstructions()).toMatch(/`draft`.*`seal`.*`send`/s);
  // Codex shows a model only the first line, and Claude Code keeps 2 KB.
  expect(agent.client.getInstructions().split('\n')[0]).toMatch(/mail.*Slack.*Chrome/);
  expect(Buffer.byteLength(COPILOT_INSTRUCTIONS)).toBeLessThan(2048);
});

test.each([
  ['open', {}, 'url'],
  ['open', { url: 5 }, 'url'],
  ['snapshot', { selector: 'a' }, 'selector'],
  ['fill', { fields: [{ ref: '#name', value: 'x' }] }, 'fields[0].ref'],
  ['tabs', 'text', 'object'],
  ['tabs', [], 'object'],
  ['evaluate', {}, 'evaluate'],
])('%s with %j is invalid_request, naming %s', async (name, args, field) => {
  const request = { method: 'tools/call', params: { name, arguments: args } };
  const { isError, content } = await agent.client.request(request, CallToolResultSchema);
  expect(isError).toBe(true);
  expect(parseResult(content[0].text)).toMatchObject({
    error: 'invalid_request',
    message: expect.stringContaining(field),
  });
  await agent.must('tabs');
});

test('each unnamed server is a new agent, named after its client', async () => {
  await (await postern.agent()).must('tabs');
  const { agents } = await postern.status();
  expect(new Set(agents).size).toBe(2);
  for (const name of agents) expect(name).toMatch(/^postern-tests-[0-9a-f]{6}$/);
});

test('--artifacts offers the plain files of one folder, as they are now', async () => {
  const folder = temporaryFolder('outbox');
  mkdirSync(join(folder, 'inner'));
  for (const name of ['a.txt', '.hidden', 'inner/b.txt']) writeFileSync(join(folder, name), name);
  if (canLinkFiles()) symlinkSync(join(folder, 'inner/b.txt'), join(folder, 'link.txt'));
  const { must } = await postern.agent('files', '--artifacts', folder);
  const factsOf = ({ base64: _bytes, ...facts }) => facts;
  expect((await must('artifacts')).artifacts).toEqual([factsOf(inlineFile('a.txt', 'a.txt'))]);
  writeFileSync(join(folder, 'a.txt'), 'changed');
  expect((await must('artifacts')).artifacts).toEqual([factsOf(inlineFile('a.txt', 'changed'))]);
});

test('a waiting call reports progress, and can be cancelled', async () => {
  const cancellation = new AbortController();
  const options = { signal: cancellation.signal, onprogress: ({ message }) => cancellation.abort(message) };
  await expect(agent.call('shares', { wait_ms: 25_000 }, options)).rejects.toThrow('Waiting for');
  await agent.must('tabs');
});

test('stdout holds only protocol, and the server exits when its client goes', async () => {
  const clientInfo = { name: 'pipe', version: '1' };
  const input = [
    { id: 1, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo } },
    { method: 'notifications/initialized' },
    { id: 2, method: 'tools/call', params: { name: 'shares', arguments: { wait_ms: 25_000 } } },
    { id: 3, method: 'tools/call', params: { name: 'open' } },
  ].map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const { code, stdout } = await run([process.execPath, CLI_ENTRY, 'mcp'], { env: postern.env, input: input.join('') });
  expect(code).toBe(0);
  const lines = stdout.trimEnd().split('\n');
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { id: 1 },
    { id: 3, result: { isError: true } },
    { id: 2, result: { isError: true } },
  ]);
});

test('a call in flight when the bridge dies is not sent again, and the next one starts a new bridge', async () => {
  const { pid } = await postern.status();
  const inFlight = agent.call('shares', { wait_ms: 25_000 });
  await agent.must('tabs');
  process.kill(pid, 'SIGKILL');
  expect((await inFlight).error).toBe('outcome_unknown');
  await agent.must('tabs');
  expect((await postern.status()).pid).not.toBe(pid);
});

test('with its port taken the server stays up, names the port, and recovers', async () => {
  const { port } = await postern.status();
  await postern.cli('stop');
  const squatter = createServer((socket) => socket.destroy());
  await new Promise((resolve) => squatter.listen(port, '127.0.0.1', resolve));
  const refused = await agent.call('tabs');
  await new Promise((resolve) => squatter.close(resolve));
  expect(refused).toMatchObject({ error: 'bridge_unavailable', message: expect.stringContaining(String(port)) });
  await agent.must('tabs');
});
