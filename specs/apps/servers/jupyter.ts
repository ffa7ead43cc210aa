import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '../../support/cleanup.ts';
import { freePort } from '../../support/pages.ts';
import { type App, PROGRAMS, serveFront, startServer } from './app.ts';

const TOKEN = 'test-token';

export interface Jupyter extends App {
  /** The folder that it serves. */
  files: string;
}

export async function startJupyter(): Promise<Jupyter> {
  const folder = temporaryFolder('jupyter');
  const files = join(folder, 'files');
  mkdirSync(files);
  const port = await freePort();
  const command = [
    // A terminal opens in the server's own folder.
    ...['env', '-C', files, `PATH=${join(PROGRAMS, 'jupyter', 'bin')}:${process.env.PATH}`, 'jupyter-lab'],
    ...['--allow-root', '--no-browser', '--ip=127.0.0.1', `--port=${port}`, `--IdentityProvider.token=${TOKEN}`],
    `--ServerApp.root_dir=${files}`,
    '--LabApp.news_url=',
    '--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate',
    '--LabApp.extension_manager=readonly',
  ];
  await startServer(command, folder, port);
  const front = await serveFront(port);
  const home = `${front.origin}/login`;
  const signIn: App['signIn'] = async (browser) =>
    (await browser.open(`${front.origin}/api/me?token=${TOKEN}`)).close();
  return { ...front, files, home, signIn };
}
