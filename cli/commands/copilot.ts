import type { Command } from 'commander';
import type { Entry } from '../../actions/wire/copilot.ts';
import { forgetAgentCommand, readAgentCommand, writeAgentCommand } from '../../bridge/copilot/agent-command.ts';
import { stateFolder } from '../../bridge/state-folder.ts';
import { CommandError } from '../command-error.ts';
import { examples } from '../help.ts';
import { print, printJson, printRows, type ReportOptions } from '../output.ts';
import { findProgram } from '../programs.ts';
import { formatTime, shellWord, shortId } from '../text.ts';
import { withBridge } from '../with-bridge.ts';

const EXAMPLE = 'postern copilot use -- gemini --acp --skip-trust';
const PREVIEW_CHARS = 60;

async function use([name = '', ...words]: string[]): Promise<void> {
  const program = findProgram(name);
  if (!program) {
    throw new CommandError(`There is no program named ${shellWord(name)}.`, 'Install it, or give its full path.');
  }
  writeAgentCommand(stateFolder(), { command: [program, ...words], cwd: process.cwd(), path: process.env.PATH ?? '' });
  // The panel needs a bridge, and an owner who uses only the copilot has no assistant to start one.
  await withBridge(async () => {});
  print(`The tab copilot will run: ${[program, ...words].map(shellWord).join(' ')}`);
  print("Press \"Open tab copilot\" in Postern's popup. The agent's own tools are outside Postern's control.");
}

function show({ json }: ReportOptions): void {
  const command = readAgentCommand(stateFolder())?.command;
  if (json) printJson({ command: command ?? null });
  else print(command?.map(shellWord).join(' ') ?? `No agent is set up. For example: ${EXAMPLE}`);
}

function lineOf(entry: Entry): string {
  if (entry.kind === 'tool') return `[tool] ${entry.title} (${entry.status})`;
  if (entry.kind !== 'permission') return `[${entry.kind}] ${entry.text}`;
  return `[permission] ${entry.title} (${entry.options[entry.chosen ?? -1]?.name ?? 'not answered'})`;
}

function history(which: string | undefined, options: ReportOptions): Promise<void> {
  return withBridge(async ({ remote }) => {
    const all = await remote.request('conversations', {});
    if (which === undefined) {
      return printRows(
        all,
        {
          ID: ({ id }) => shortId(id),
          STARTED: ({ started_at }) => formatTime(started_at),
          STATE: ({ archived }) => (archived ? 'archived' : 'open'),
          'FIRST MESSAGE': ({ first_message }) => first_message.slice(0, PREVIEW_CHARS),
        },
        'There are no conversations.',
        options,
      );
    }
    const [match, another] = all.filter(({ id }) => id.startsWith(which));
    if (!match || another) {
      throw new CommandError(`No one conversation has the ID ${which}.`, 'Give one from `postern copilot history`.');
    }
    const entries = await remote.request('transcript', { conversation: match.id });
    return options.json ? printJson(entries) : print(entries.map(lineOf).join('\n\n'));
  });
}

export function defineCopilot(command: Command): void {
  command
    .description('Choose the agent behind the tab copilot, and read its conversations')
    .addHelpText('after', examples(EXAMPLE));
  command
    .command('use')
    .description('Run this Agent Client Protocol agent for each copilot panel')
    .argument('<command...>', 'the program and its arguments, after --')
    .addHelpText('after', examples(EXAMPLE))
    // PowerShell drops a bare `--` on its way through npm's shim.
    .allowUnknownOption()
    .showHelpAfterError(`Give the agent's command, as in \`${EXAMPLE}\`.`)
    .action(use);
  command
    .command('show')
    .description("Print the agent's command")
    .option('--json', 'print JSON')
    .addHelpText('after', examples('postern copilot show'))
    .action(show);
  command
    .command('remove')
    .description('Forget the agent')
    .addHelpText('after', examples('postern copilot remove'))
    .action(() => {
      forgetAgentCommand(stateFolder());
      print('The tab copilot has no agent now.');
    });
  command
    .command('history')
    .description('List the conversations, open and archived, or print one')
    .argument('[id]', 'a conversation, by the start of its ID')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('postern copilot history', 'postern copilot history 3f9a1c07'))
    .action(history);
}
