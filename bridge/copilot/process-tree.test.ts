import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { signalTree, spawnTree } from './process-tree.ts';

test("an agent behind npm's kind of shim gets its arguments whole, and ends with the shim", async () => {
  const cwd = mkdtempSync(join(tmpdir(), 'postern shim '));
  onTestFinished(() => rmSync(cwd, { recursive: true, maxRetries: 10 }));
  writeFileSync(
    join(cwd, 'agent.js'),
    'console.log(JSON.stringify(process.argv.slice(2))); setTimeout(() => {}, 120_000);',
  );
  const [name, script] =
    process.platform === 'win32'
      ? ['agent.cmd', `@"${process.execPath}" agent.js %*`]
      : ['agent', `#!/usr/bin/env node\nrequire('node:child_process').fork('agent.js', process.argv.slice(2));`];
  writeFileSync(join(cwd, name), script, { mode: 0o700 });
  const args = ['--acp', 'two words'];
  const child = spawnTree(join(cwd, name), args, { cwd, env: process.env });
  expect(JSON.parse(String(await once(child.stdout, 'data')))).toEqual(args);
  signalTree(child, 'SIGTERM');
  // The pipe closes only once the agent, which shares it, has ended too.
  await once(child, 'close');
});
