import type { Command } from 'commander';
import { examples } from '../help.ts';
import { print, printJson, type ReportOptions } from '../output.ts';
import { printableLine } from '../text.ts';
import { withBridge } from '../with-bridge.ts';

export function registerRotate(program: Command): void {
  program
    .command('rotate')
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
