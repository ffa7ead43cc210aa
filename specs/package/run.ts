import { type ExecFileOptions, execFile } from 'node:child_process';
import type { Finished } from '../support/postern.ts';

const ABOUT_THIS_CHECKOUT = /^npm_(package|lifecycle|config_local)/;

/** For running npm in another folder. npm's own settings stay, for its registry and cache. */
export function npmEnv(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !ABOUT_THIS_CHECKOUT.test(name)));
}

/** Runs a program to its end, whatever its exit code. */
export function run(
  [program = '', ...args]: string[],
  { input, cwd, env }: Pick<ExecFileOptions, 'cwd' | 'env'> & { input?: string } = {},
): Promise<Finished> {
  return new Promise((resolve) => {
    execFile(program, args, { cwd, env, maxBuffer: 2 ** 28 }, (error, stdout, stderr) => {
      resolve({ code: error ? Number(error.code) || 1 : 0, stdout, stderr });
    }).stdin?.end(input);
  });
}

/** As `run`, but gives stdout, and throws if the program fails. */
export async function succeed(...[command, options]: Parameters<typeof run>): Promise<string> {
  const { code, stdout, stderr } = await run(command, options);
  if (code !== 0) throw new Error(`${command.join(' ')} exited with ${code}:\n${stdout}\n${stderr}`);
  return stdout.trim();
}
