import { type Command, InvalidArgumentError } from 'commander';
import { admitExtensionId } from '../../bridge/state-files.ts';
import { statePaths } from '../../bridge/state-folder.ts';
import { examples, parsePort } from '../help.ts';
import { print, printJson, type ReportOptions } from '../output.ts';
import { numbered, pairingSteps } from '../setup/steps.ts';
import { withBridge } from '../with-bridge.ts';

function parseExtensionId(text: string): string {
  const id = text.trim().toLowerCase();
  if (/^[a-p]{32}$/.test(id)) return id;
  throw new InvalidArgumentError("Give the 32 letters that Postern's popup or chrome://extensions shows as its ID.");
}

export function definePair(command: Command): void {
  command
    .description('Print a one-time proof, and the address of the page that turns it into a pairing code')
    .option('--port <port>', "the browser's end of an `ssh -L` forward, if it is not the bridge's own port", parsePort)
    .option('--extension-id <id>', 'let a store build with this ID connect, from now on', parseExtensionId)
    .option('--json', 'print JSON')
    .addHelpText('after', examples('postern pair'))
    .action(async ({ json, port, extensionId }: ReportOptions & { port?: number; extensionId?: string }) => {
      if (extensionId) admitExtensionId(statePaths(), extensionId);
      const issued = await withBridge(({ remote }) => remote.request('proof', { port }));
      if (json) printJson(issued);
      else print(numbered(pairingSteps(issued)));
    });
}
