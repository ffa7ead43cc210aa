import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Command } from 'commander';
import type { FileFacts } from '../../actions/files.ts';
import { LIMITS } from '../../actions/limits.ts';
import { CommandError } from '../command-error.ts';
import { examples } from '../help.ts';
import { print, printJson, printRows, type ReportOptions } from '../output.ts';
import { formatBytes, printableLine } from '../text.ts';
import { withBridge } from '../with-bridge.ts';

const SHORTEST_PREFIX = 6;

function printArtifacts(files: (FileFacts & { agent?: string })[], options: ReportOptions): void {
  printRows(
    files,
    {
      NAME: ({ name }) => name,
      SIZE: ({ size }) => formatBytes(size),
      SHA256: ({ sha256 }) => sha256,
      FOR: ({ agent }) => agent ?? 'every agent',
    },
    'Nothing is staged. `postern artifact add FILE` stages a file.',
    options,
  );
}

async function readArtifact(path: string): Promise<{ name: string; bytes: Uint8Array }> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isFile()) throw new CommandError(`${path} is not a file.`, 'Give the path of one file.');
  if (stats.size > LIMITS.fileBytes) {
    throw new CommandError(`${path} is over the limit of ${formatBytes(LIMITS.fileBytes)}.`, 'Stage a smaller file.');
  }
  const name = basename(path);
  if (name.length > LIMITS.nameChars) {
    throw new CommandError(`The name of ${path} is over ${LIMITS.nameChars} characters.`, 'Rename the file.');
  }
  const bytes = await readFile(path).catch(() => {
    throw new CommandError(`${path} cannot be read.`, "Check the file's permissions.");
  });
  return { name, bytes };
}

function choose(staged: FileFacts[], which: string): FileFacts {
  const isMeant = ({ name, sha256 }: FileFacts): boolean =>
    name === which || (which.length >= SHORTEST_PREFIX && sha256.startsWith(which.toLowerCase()));
  const [match, ...others] = staged.filter(isMeant);
  const fix = 'Give a hash from `postern artifact list`.';
  if (!match) throw new CommandError(`No staged file has the name or hash ${which}.`, fix);
  if (others.some(({ sha256 }) => sha256 !== match.sha256))
    throw new CommandError(`Several files match ${which}.`, fix);
  return match;
}

export function defineArtifact(command: Command): void {
  command
    .description('Stage files that an agent may upload or attach')
    .addHelpText('after', examples('postern artifact add invoice.pdf'));
  command
    .command('add')
    .description('Stage a copy of a file. An agent names it by its hash and never learns its path')
    .argument('<file>', 'the file to copy')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('postern artifact add invoice.pdf'))
    .action(async (path: string, { json }: ReportOptions) => {
      const file = await readArtifact(path);
      const facts = await withBridge(({ remote }) => remote.request('addArtifact', file));
      if (json) printJson(facts);
      else printArtifacts([facts], {});
    });
  command
    .command('list')
    .description('List the staged files')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('postern artifact list'))
    .action(async (options: ReportOptions) => {
      printArtifacts(await withBridge(({ remote }) => remote.request('listArtifacts', {})), options);
    });
  command
    .command('remove')
    .description('Remove a staged copy')
    .argument('<file>', 'its name, its hash, or the start of its hash')
    .addHelpText('after', examples('postern artifact remove invoice.pdf'))
    .action((which: string) =>
      withBridge(async ({ remote }) => {
        const { name, sha256 } = choose(await remote.request('listArtifacts', {}), which);
        await remote.request('removeArtifact', { sha256 });
        print(`Removed ${printableLine(name)}.`);
      }),
    );
}
