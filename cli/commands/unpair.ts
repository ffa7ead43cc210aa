import type { Command } from 'commander';
import { CommandError } from '../command-error.ts';
import { examples } from '../help.ts';
import { print, printJson, type ReportOptions } from '../output.ts';
import { printableLine } from '../text.ts';
import { withBridge } from '../with-bridge.ts';

export function registerUnpair(program: Command): void {
  program
    .command('unpair')
    .description("End one browser's pairing, or every pairing, and close the connection")
    .argument('[browser]', 'a name from `postern status` (default: all)')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('postern unpair "Work laptop"'))
    .action(async (browser: string | undefined, { json }: ReportOptions) => {
      // An unset shell variable must not read as "all".
      const unpaired = browser === '' ? [] : await withBridge(({ remote }) => remote.request('unpair', { browser }));
      if (browser !== undefined && unpaired.length === 0) {
        throw new CommandError(`No paired browser is named "${browser}".`, 'Give a name from `postern status`.');
      }
      if (json) printJson({ unpaired });
      else print(unpaired.length > 0 ? `Unpaired ${printableLine(unpaired.join(', '))}.` : 'No browser was paired.');
    });
}
