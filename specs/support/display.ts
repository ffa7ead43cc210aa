import { once } from 'node:events';
import { hasDisplay } from '../../cli/browser/find.ts';
import { findProgram } from '../../cli/programs.ts';
import { defer, spawnTethered } from './cleanup.ts';

let started: Promise<NodeJS.ProcessEnv> | undefined;

async function startXvfb(): Promise<NodeJS.ProcessEnv> {
  if (!findProgram('Xvfb')) throw new Error('A headed test needs a display. Run `sudo apt-get install xvfb`.');
  const command = ['Xvfb', '-displayfd', '1', '-screen', '0', '1400x1000x24', '-nolisten', 'tcp'];
  const [number] = await once(spawnTethered(command, {}, 'pipe').stdout as NodeJS.ReadableStream, 'data');
  defer(() => {
    started = undefined;
  });
  return { DISPLAY: `:${String(number).trim()}` };
}

/** The environment in which a window can open: nothing more if there is a display, or else an Xvfb's `DISPLAY`. */
export async function displayEnv(): Promise<NodeJS.ProcessEnv> {
  if (process.platform !== 'linux' || hasDisplay()) return {};
  started ??= startXvfb();
  return started;
}
