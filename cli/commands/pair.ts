import type { Command } from 'commander';
import { LIMITS } from '../../actions/limits.ts';
import { examples } from '../help.ts';
import { print, printJson, type ReportOptions } from '../output.ts';
import { withBridge } from '../with-bridge.ts';

export function registerPair(program: Command): void {
  program
    .command('pair')
    .description('Print a one-time proof, and the address of the page that turns it into a pairing code')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('postern pair'))
    .action(async ({ json }: ReportOptions) => {
      const issued = await withBridge(({ remote }) => remote.request('proof', {}));
      if (json) return printJson(issued);
      print(`1. Open this page:    ${issued.page}`);
      print(`2. Paste this proof:  ${issued.proof}`);
      print('3. Press "Show pairing code", then "Copy".');
      print('4. Open Postern\'s popup in Chrome, paste, and press "Pair this browser".');
      print(`\nThe proof works once, within ${LIMITS.proofMs / 60_000} minutes.`);
    });
}
