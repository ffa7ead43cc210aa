import type { Command } from 'commander';
import { examples } from '../help.ts';

export function defineServe(command: Command): void {
  command
    .description('Run the bridge in the foreground. Other commands start it by themselves')
    .addHelpText('after', examples('postern serve'))
    .action(async () => {
      const { serve } = await import('../../bridge/serve.ts');
      await serve();
    });
}
