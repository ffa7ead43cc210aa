import type { Command } from 'commander';
import { examples } from '../help.ts';
import { print, printJson, type ReportOptions } from '../output.ts';
import { printableLine } from '../text.ts';
import { withBridge } from '../with-bridge.ts';

export function registerPause(program: Command): void {
  program
    .command('pause')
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
