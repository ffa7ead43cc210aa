import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { FileParser } from '../../bridge/files/parser.ts';
import { pdfOf } from '../support/files.ts';
import { Postern, temporaryFolder } from '../support/index.ts';
import { CHECKOUT } from './build-copy.ts';
import { pack, snapshotRepository } from './repository.ts';
import { npmEnv, succeed } from './run.ts';

const env = npmEnv();
let repository;

/** Offers this checkout's SQLite as the prebuilt binary that an install would download, which saves three compilations. */
beforeAll(async () => {
  if (!existsSync(join(CHECKOUT, 'node_modules/better-sqlite3/build/Release/better_sqlite3.node'))) return;
  const sqlite = join(CHECKOUT, 'node_modules/better-sqlite3');
  const { version } = JSON.parse(readFileSync(join(sqlite, 'package.json'), 'utf8'));
  const folder = temporaryFolder('prebuilds');
  const name = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}.tar.gz`;
  await succeed(['tar', '-czf', join(folder, name), 'build/Release/better_sqlite3.node'], { cwd: sqlite });
  env.npm_config_better_sqlite3_local_prebuilds = folder;
});

beforeAll(async () => {
  repository = await snapshotRepository();
});

async function expectWorkingInstall(source) {
  const cwd = temporaryFolder('install');
  writeFileSync(join(cwd, 'package.json'), '{"private":true}');
  await succeed(['npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', '--allow-git=root', source], {
    cwd,
    env,
  });
  const postern = join(cwd, 'node_modules/.bin/postern');
  const user = { cwd, env: new Postern().env };
  expect(await succeed([postern, 'demo', '--headless'], user)).toContain('exactly 1 message');
  const { mcpServers } = JSON.parse(await succeed([postern, 'setup', '--print', '--client', 'cursor'], user));
  expect(mcpServers.postern.args).toEqual([expect.stringContaining(join(cwd, 'node_modules/postern')), 'mcp']);
  const parser = new FileParser(join(cwd, 'node_modules/postern/dist/cli/parser'));
  const { text } = await parser.parse('', { name: 'bill.pdf' }, () => pdfOf([['Total']]), AbortSignal.any([]));
  expect(text).toContain('Total');
}

test('a tarball from npm pack installs elsewhere and runs the demo', async () => {
  await expectWorkingInstall(await pack(repository));
});

test('npm install from a git URL builds it and runs the demo', async () => {
  await expectWorkingInstall(`git+${pathToFileURL(repository)}`);
});
