// Earlier releases, built from this repository's history.
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { SQLITE_PACKAGE } from '../../receipts/sqlite.ts';
import { temporaryFolder } from '../support/cleanup.ts';
import { CHECKOUT } from './build-copy.ts';
import { npmEnv, run, succeed } from './run.ts';

interface Release {
  version: string;
  commit: string;
}

/** Add each release here. */
export const RELEASES: Release[] = [{ version: '0.1.0', commit: '6cba697ca55c60d599420d4b43e4152bf20ff927' }];

/** Builds a release with the packages of its own lock file, since it bundles them. Returns its `dist` folder. */
export async function buildRelease({ version, commit }: Release): Promise<string> {
  const cwd = temporaryFolder('release');
  const archive = join(cwd, 'release.tar');
  const { code, stderr } = await run(['git', 'archive', '--output', archive, commit], { cwd: CHECKOUT });
  if (code !== 0) {
    throw new Error(
      `Release ${version} is built from commit ${commit}, which git cannot read here: ${stderr.trim()}\n` +
        'This test needs a full clone. In a shallow one, run `git fetch --unshallow`.',
    );
  }
  await succeed(['tar', '-xf', archive], { cwd });
  const install = ['npm', 'ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--prefer-offline'];
  await succeed(install, { cwd, env: npmEnv() });
  // This checkout's SQLite needs no compiling.
  const sqlite = join(cwd, 'node_modules/better-sqlite3');
  rmSync(sqlite, { recursive: true });
  symlinkSync(join(CHECKOUT, 'node_modules', SQLITE_PACKAGE), sqlite, 'junction');
  await succeed(['npm', 'run', 'build'], { cwd, env: npmEnv() });
  return join(cwd, 'dist');
}
