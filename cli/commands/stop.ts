import type { Command } from 'commander';
import { examples } from '../help.ts';
import { print } from '../output.ts';
import { closedOf, runningBridge } from '../with-bridge.ts';

export function defineStop(command: Command): void {
  command
    .description('Stop the bridge, once any send under way has finished. The next call starts it again')
    .addHelpText('after', examples('postern stop'))
    .action(async () => {
      const bridge = await runningBridge();
      if (!bridge) return print('The bridge was not running.');
      await bridge.remote.request('stop', {});
      await closedOf(bridge);
      print('The bridge has stopped.');
    });
}
