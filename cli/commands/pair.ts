import type { Command } from 'commander';
import { examples } from '../help.ts';
import { print, printJson, type ReportOptions } from '../output.ts';
import { numbered, pairingSteps } from '../setup/steps.ts';
import { withBridge } from '../with-bridge.ts';

export function registerPair(program: Command): void {
  program
    .command('pair')
    .description('Print a one-time proof, and the address of the page that turns it into a pairing code')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('postern pair'))
    .action(async ({ json }: ReportOptions) => {
      const issued = await withBridge(({ remote }) => remote.request('proof', {}));
      if (json) printJson(issued);
      else print(numbered(pairingSteps(issued)));
    });
}
