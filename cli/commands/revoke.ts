// `pause`, `unpair` and `rotate`, which only take authority away.
import type { Command } from 'commander';
import { CommandError } from '../command-error.ts';
import { examples } from '../help.ts';
import { print, printJson, type ReportOptions } from '../output.ts';
import { printableLine } from '../text.ts';
import { withBridge } from '../with-bridge.ts';

export function definePause(command: Command): void {
  command
    .description('Stop every agent in every browser. Only the popup can resume')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('postern pause'))
    .action(async ({ json }: ReportOptions) => {
      const paused = await withBridge(({ remote }) => remote.request('pause', {}));
      if (json) printJson({ paused });
      else if (paused.length === 0) print('No browser is paired, so there is nothing to pause.');
      else print(`Paused ${printableLine(paused.join(', '))}. To resume, turn on "Enabled" in Postern's popup.`);
    });
}

export function defineUnpair(command: Command): void {
  command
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

export function defineRotate(command: Command): void {
  command
    .description("Replace the bridge's keys, which ends every pairing. Receipts stay")
    .option('--json', 'print JSON')
    .addHelpText('after', examples('postern rotate'))
    .action(async ({ json }: ReportOptions) => {
      const unpaired = await withBridge(({ remote }) => remote.request('rotate', {}));
      if (json) return printJson({ unpaired });
      print('The keys are new.');
      if (unpaired.length > 0) print(`Run \`postern pair\` for each of: ${printableLine(unpaired.join(', '))}.`);
    });
}
