import type { Command } from 'commander';
import { forgetAgentCommand, writeAgentCommand } from '../../bridge/sharing/agent-command.ts';
import { stateFolder } from '../../bridge/state-folder.ts';

export function registerCopilot(program: Command): void {
  const copilot = program.command('copilot').description('Choose the agent behind the tab copilot');
  copilot
    .command('use')
    .description('Run this Agent Client Protocol agent for each copilot panel')
    .argument('<command...>', 'the program and its arguments')
    .addHelpText('after', '\nExample:\n  postern copilot use -- gemini --acp')
    .action((command: [string, ...string[]]) => {
      writeAgentCommand(stateFolder(), { command, cwd: process.cwd(), path: process.env.PATH ?? '' });
    });
  copilot
    .command('remove')
    .description('Forget the agent')
    .addHelpText('after', '\nExample:\n  postern copilot remove')
    .action(() => forgetAgentCommand(stateFolder()));
}
