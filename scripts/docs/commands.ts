import type { Command } from 'commander';
import { buildProgram } from '../../cli/program.ts';
import { code, fenced, table } from './markdown.ts';

const HELP_WIDTH = 110;

function helpOf(command: Command): string {
  let help = '';
  command.configureOutput({
    writeOut: (text) => {
      help += text;
    },
    getOutHelpWidth: () => HELP_WIDTH,
    getOutHasColors: () => false,
  });
  command.outputHelp();
  return help.trim();
}

function sectionsOf(command: Command, parents: string): string[] {
  const title = `${parents} ${command.name()}`;
  if (command.commands.length > 0) return command.commands.flatMap((child) => sectionsOf(child, title));
  return [`## ${title.trim()}`, fenced('text', helpOf(command))];
}

export async function commandsPage(): Promise<string[]> {
  return [
    '# Commands',
    'A command that fails exits non-zero, and writes one sentence and the fix to stderr.',
    table(
      ['Variable', 'Meaning'],
      [
        [code('POSTERN_HOME'), "The state folder, in place of [the platform's](getting-started.md#where-things-are)"],
        [code('POSTERN_BROWSER'), 'The browser that `demo`, `setup` and `launch` start'],
      ],
    ),
    ...sectionsOf(await buildProgram(), ''),
  ];
}
