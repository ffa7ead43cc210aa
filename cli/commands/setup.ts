import { type Command, Option } from 'commander';
import { examples } from '../help.ts';
import { knownClients } from '../setup/clients.ts';
import type { SetupOptions } from '../setup/setup.ts';

export function defineSetup(command: Command): void {
  const clients = new Option('--client <id...>', 'only these clients, found or not');
  command
    .description('Load the extension, pair your browser, and add Postern to the assistants on this machine')
    .option('-y, --yes', 'write without asking, and do not wait for the browser')
    .option('--print', 'print the client entries, and write nothing')
    .addOption(clients.choices(knownClients().map(({ id }) => id)))
    .addHelpText('after', examples('postern setup', 'postern setup --yes --client claude-code codex'))
    .action(async (options: SetupOptions) => {
      const { runSetup } = await import('../setup/setup.ts');
      await runSetup(options);
    });
}
