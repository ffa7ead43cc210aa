import type { Command } from 'commander';
import { examples } from '../help.ts';
import { BUILT_EXTENSION } from '../installation.ts';
import { print, printJson, type ReportOptions } from '../output.ts';

export function defineExtension(command: Command): void {
  const help = examples('postern extension path');
  command
    .description('Find the Chrome extension')
    .addHelpText('after', help)
    .command('path')
    .description('Print the folder to choose under "Load unpacked" on chrome://extensions')
    .option('--json', 'print JSON')
    .addHelpText('after', help)
    .action(({ json }: ReportOptions) => (json ? printJson({ path: BUILT_EXTENSION }) : print(BUILT_EXTENSION)));
}
