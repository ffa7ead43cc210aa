import { copyFileSync, existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { temporaryFolder } from '../support/cleanup.ts';
import { CHECKOUT } from './build-copy.ts';
import { npmEnv, succeed } from './run.ts';

/** The working tree as a new repository, so that packing rebuilds nothing under other tests. */
export async function snapshotRepository(): Promise<string> {
  const repository = temporaryFolder('repository');
  const names = await succeed(['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: CHECKOUT,
  });
  for (const name of names.split('\0').filter((name) => name && existsSync(join(CHECKOUT, name)))) {
    mkdirSync(dirname(join(repository, name)), { recursive: true });
    copyFileSync(join(CHECKOUT, name), join(repository, name));
  }
  const git = ['git', '-c', 'user.name=Test', '-c', 'user.email=test@example.test', '-c', 'commit.gpgsign=false'];
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Snapshot']]) {
    await succeed([...git, ...args], { cwd: repository, env: { PATH: process.env.PATH, HOME: repository } });
  }
  symlinkSync(join(CHECKOUT, 'node_modules'), join(repository, 'node_modules'), 'junction');
  return repository;
}

/** Returns the tarball's path. */
export async function pack(repository: string): Promise<string> {
  const destination = temporaryFolder('tarball');
  await succeed(['npm', 'pack', '--pack-destination', destination], { cwd: repository, env: npmEnv() });
  return join(destination, readdirSync(destination)[0] as string);
}
