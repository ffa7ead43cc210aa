import type { Command } from 'commander';
import { examples, parsePort } from '../help.ts';
import { print, printJson, type ReportOptions } from '../output.ts';
import { numbered, pairingSteps } from '../setup/steps.ts';
import { withBridge } from '../with-bridge.ts';

export function definePair(command: Command): void {
  command
    .description('Print a one-time proof, and the address of the page that turns it into a pairing code')
    .option('--port <port>', "the browser's end of an `ssh -L` forward, if it is not the bridge's own port", parsePort)
    .option('--json', 'print JSON')
    .addHelpText('after', examples('postern pair'))
    .action(async ({ json, port }: ReportOptions & { port?: number }) => {
      const issued = await withBridge(({ remote }) => remote.request('proof', { port }));
      if (json) printJson(issued);
      else print(numbered(pairingSteps(issued)));
    });
}
