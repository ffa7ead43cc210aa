import { createHash } from 'node:crypto';
import { existsSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { LIMITS } from '../../actions/limits.ts';
import { buildProgram } from '../../cli/program.ts';
import { run } from '../package/run.ts';
import { CLI_ENTRY, EXTENSION_FOLDER, Postern, parseResult } from '../support/index.ts';

const postern = new Postern();

function expectOneSentenceAndAFix({ code, stderr }, words) {
  expect(code).toBe(1);
  expect(stderr.trimEnd().split('\n')).toEqual([expect.stringContaining(words), expect.stringMatching(/\.$/)]);
}

test('every command has an example in its help', async () => {
  const leavesOf = (command) => (command.commands.length > 0 ? command.commands.flatMap(leavesOf) : [command]);
  for (const command of leavesOf(await buildProgram())) {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    expect(help, command.name()).toMatch(/Examples?:\n.*postern /);
  }
});

test('status and stop start no bridge; pair does, and stop ends it', async () => {
  const idle = await postern.run('status', '--json');
  expectOneSentenceAndAFix(idle, 'not running');
  expect(JSON.parse(idle.stdout)).toEqual({ running: false });
  expect(await postern.cli('stop')).toBe('The bridge was not running.');
  expect(existsSync(postern.stateFolder)).toBe(false);

  const steps = await postern.cli('pair');
  expect(steps).toContain(`http://127.0.0.1:${(await postern.status()).port}`);
  await postern.cli('stop');
  expect((await postern.run('status')).code).toBe(1);
});

test('call answers bad input as a tool would, and exits 1', async () => {
  const answers = await Promise.all([
    postern.run('call', 'open', '{url}'),
    postern.run('call', 'open', '{"url":"https://example.test","new":1}'),
    postern.run('call', 'click\x1b[2J'),
  ]);
  expect(answers.map(({ code, stdout }) => [code, parseResult(stdout).error])).toEqual(
    Array(3).fill([1, 'invalid_request']),
  );
  expect(answers[1].stdout).toContain('new');
  expect(answers[2].stdout).not.toContain('\x1b');
});

test('call reads its arguments from stdin, as Windows tools write them', async () => {
  const options = { env: postern.env, input: '\ufeff{\r\n"idempotency_key": "k"\r\n}\r\n' };
  const { stdout } = await run([process.execPath, CLI_ENTRY, 'call', 'receipts', '-'], options);
  expect(stdout).toBe('{"receipts":[]}\n');
});

test('a file is staged, listed without its path or control characters, and removed', async () => {
  const name = 'a\x1b[2J.txt';
  const facts = { name, size: 5, sha256: createHash('sha256').update('hello').digest('hex') };
  writeFileSync(join(postern.home, name), 'hello');
  expect(JSON.parse(await postern.cli('artifact', 'add', '--json', name))).toMatchObject({ sha256: facts.sha256 });
  const table = await postern.cli('artifact', 'list');
  expect(table).toContain(facts.sha256);
  expect(table).not.toContain('\x1b');
  expect(await postern.cli('call', 'artifacts')).not.toContain(postern.home);
  await postern.cli('artifact', 'remove', facts.sha256.slice(0, 8));
  expect(await postern.cli('artifact', 'list', '--json')).toBe('[]');
});

test.each([
  [['artifact', 'add', 'missing.pdf'], 'not a file'],
  [['artifact', 'add', 'huge.bin'], 'over the limit'],
  [['artifact', 'remove', 'missing.pdf'], 'No staged file'],
  [['unpair', 'nobody'], 'nobody'],
  [['journal', '--limit', '0'], 'whole number'],
  [['mcp', '--artifacts', 'missing'], 'not a folder'],
  [['copilot', 'use', 'no-such-agent', '--acp'], 'no program'],
  [['pair', '--extension-id', 'postern'], '32 letters'],
  [['copilot', 'use', '--', 'no-such-agent'], 'no program'],
  [['setup'], 'no terminal'],
  [['launch'], 'no display'],
])('postern %j fails with one sentence and the fix', async (args, words) => {
  writeFileSync(join(postern.home, 'huge.bin'), '');
  truncateSync(join(postern.home, 'huge.bin'), LIMITS.fileBytes + 1);
  expectOneSentenceAndAFix(await postern.run(...args), words);
});

test('the store zip is the extension without its key', async () => {
  expect(await postern.cli('extension', 'path')).toBe(EXTENSION_FOLDER);
  const files = unzipSync(readFileSync(join(EXTENSION_FOLDER, '../postern-extension.zip')));
  const { key, ...manifest } = JSON.parse(readFileSync(join(EXTENSION_FOLDER, 'manifest.json'), 'utf8'));
  expect(key).toBeDefined();
  expect(JSON.parse(Buffer.from(files['manifest.json']).toString())).toEqual(manifest);
  expect(manifest.description.length).toBeLessThanOrEqual(132);
  for (const name of [manifest.background.service_worker, manifest.action.default_popup, manifest.icons[128]]) {
    expect(readFileSync(join(EXTENSION_FOLDER, name)).equals(files[name]), name).toBe(true);
  }
});
