import type { Command } from 'commander';
import { hasDisplay } from '../browser/find.ts';
import { examples } from '../help.ts';

export function defineDemo(command: Command): void {
  command
    .description('Draft, seal, approve and send one mail, in a throwaway browser and a practice mailbox')
    .option('--headless', 'show no window, and let the demo press "Approve and send" itself')
    .addHelpText('after', examples('postern demo'))
    .action(async ({ headless }: { headless?: boolean }) => {
      const { runDemo } = await import('../demo/demo.ts');
      await runDemo(!headless && hasDisplay());
    });
}
