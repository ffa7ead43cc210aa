// An Agent Client Protocol agent with a script in place of a model: `node scripted-agent.mjs LOG [--remembers] [--no-mcp]`.
// With `--own-server` it uses the entry that `postern setup` writes, as Codex starts it: with none of the agent's variables.
// The first word of a prompt picks what it does. It appends all that it sees to LOG, one JSON value a line.
import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import * as acp from '@agentclientprotocol/sdk';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

const [logFile, ...flags] = process.argv.slice(2);
const log = (event, facts) => appendFileSync(logFile, `${JSON.stringify({ event, pid: process.pid, ...facts })}\n`);
const postern = new Client({ name: 'scripted-agent', version: '1' });
let onCancel = () => {};

async function connect({ mcpServers: [{ name: server, command, args, env }] }) {
  if (flags.includes('--no-mcp')) return;
  const variables = Object.fromEntries(env.map(({ name, value }) => [name, value]));
  // This is a process in between, as `npx` is.
  const own = {
    command: process.execPath,
    args: [
      '-e',
      "child_process.spawnSync(process.argv[1], process.argv.slice(2), { stdio: 'inherit' })",
      command,
      ...args,
    ],
    env: { POSTERN_HOME: variables.POSTERN_HOME },
  };
  await postern.connect(
    new StdioClientTransport(flags.includes('--own-server') ? own : { command, args, env: variables }),
  );
  log('tools', { server, names: (await postern.listTools()).tools.map(({ name }) => name) });
}

function scripts(client, sessionId) {
  const report = (update) => client.notify('session/update', { sessionId, update });
  const say = (text) => report({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });

  async function call(name, args = {}) {
    const toolCallId = randomUUID();
    await report({ sessionUpdate: 'tool_call', toolCallId, title: name, status: 'in_progress', rawInput: args });
    const { content, isError } = await postern.callTool({ name, arguments: args });
    const { text } = content[0];
    const head = JSON.parse(text.split('\n', 1)[0]);
    log('result', { name, head });
    await report({ sessionUpdate: 'tool_call_update', toolCallId, status: isError ? 'failed' : 'completed' });
    return { ...head, text };
  }
  const refIn = ({ text }, name) => new RegExp(`(e\\w+) \\w+ "${name}"`).exec(text)?.[1];

  return {
    say,
    async call(words) {
      for (const [name, args] of JSON.parse(words)) await call(name, args);
      await say('Called.');
    },
    async fill(words) {
      const page = await call('snapshot');
      const values = Object.entries(JSON.parse(words));
      await call('fill', { fields: values.map(([name, value]) => ({ ref: refIn(page, name), value })) });
      await call('activate', { ref: refIn(page, 'Save') });
      await say(`I filled **${values.length} fields** and saved:\n\n`);
      for (const [name, value] of values) await say(`- ${name}: \`${value}\`\n`);
    },
    /** Says a part of its reply, and no more until it is cancelled. */
    async ponder(words) {
      const cancelled = new Promise((resolve) => {
        onCancel = resolve;
      });
      await say(words);
      await cancelled;
      return 'cancelled';
    },
    /** Clicks for ever, cancelled or not. */
    async persist(name) {
      const ref = refIn(await call('snapshot'), name);
      for (;;) {
        await call('activate', { ref });
        await sleep(100);
      }
    },
    async ask(title) {
      const { outcome } = await client.request('session/request_permission', {
        sessionId,
        toolCall: { toolCallId: 'own', title, rawInput: { path: 'notes.txt' } },
        options: [
          { optionId: 'yes', name: 'Go ahead', kind: 'allow_once' },
          { optionId: 'no', name: 'Refuse', kind: 'reject_once' },
        ],
      });
      log('permission', { outcome });
    },
    async borrow() {
      for (const [method, params] of [
        ['fs/read_text_file', { path: logFile }],
        ['terminal/create', { command: 'true' }],
      ]) {
        await client.request(method, { sessionId, ...params }).catch(({ code }) => log('refused', { method, code }));
      }
    },
    crash(words) {
      process.stderr.write(words, () => process.exit(3));
      return new Promise(() => {});
    },
  };
}

const connection = acp
  .agent({ name: 'scripted-agent' })
  .onRequest('initialize', ({ params }) => {
    log('initialize', params);
    return { protocolVersion: acp.PROTOCOL_VERSION, agentCapabilities: { loadSession: flags.includes('--remembers') } };
  })
  .onRequest('session/new', async ({ params }) => {
    await connect(params);
    return { sessionId: randomUUID() };
  })
  .onRequest('session/load', async ({ params, client }) => {
    log('load');
    const update = { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: 'A replayed reply.' } };
    await client.notify('session/update', { sessionId: params.sessionId, update });
    await connect(params);
    return {};
  })
  .onRequest('session/prompt', async ({ params: { sessionId, prompt }, client }) => {
    log('prompt', { prompt });
    const [, script, words] = /^(\w+)\s*(.*)$/s.exec(prompt[0].text);
    return { stopReason: (await scripts(client, sessionId)[script](words)) ?? 'end_turn' };
  })
  .onNotification('session/cancel', () => {
    log('cancel');
    onCancel();
  })
  .connect(acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));

await connection.closed;
await postern.close();
process.exit();
