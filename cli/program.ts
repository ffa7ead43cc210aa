import { Command } from 'commander';
import { VERSION } from '../actions/version.ts';
import { printable } from './text.ts';

/** In the order of `postern --help`. Each loads only when it is run, so that `mcp` and `serve` stay small. */
const COMMANDS: Record<string, () => Promise<(command: Command) => void>> = {
  setup: async () => (await import('./commands/setup.ts')).defineSetup,
  demo: async () => (await import('./commands/demo.ts')).defineDemo,
  launch: async () => (await import('./commands/launch.ts')).defineLaunch,
  pair: async () => (await import('./commands/pair.ts')).definePair,
  extension: async () => (await import('./commands/extension.ts')).defineExtension,
  mcp: async () => (await import('./commands/mcp.ts')).defineMcp,
  call: async () => (await import('./commands/call.ts')).defineCall,
  copilot: async () => (await import('./commands/copilot.ts')).defineCopilot,
  artifact: async () => (await import('./commands/artifact.ts')).defineArtifact,
  status: async () => (await import('./commands/status.ts')).defineStatus,
  doctor: async () => (await import('./commands/doctor.ts')).defineDoctor,
  site: async () => (await import('./commands/site.ts')).defineSite,
  receipts: async () => (await import('./commands/history.ts')).defineReceipts,
  journal: async () => (await import('./commands/history.ts')).defineJournal,
  pause: async () => (await import('./commands/revoke.ts')).definePause,
  unpair: async () => (await import('./commands/revoke.ts')).defineUnpair,
  rotate: async () => (await import('./commands/revoke.ts')).defineRotate,
  stop: async () => (await import('./commands/stop.ts')).defineStop,
  serve: async () => (await import('./commands/serve.ts')).defineServe,
};

/** The headings of `postern --help`, each by the first command under it. */
const HEADINGS: Record<string, string> = {
  setup: 'Get started:',
  mcp: 'Work:',
  status: 'Look:',
  pause: 'Take back:',
  stop: 'The bridge:',
};

/** The command line with just the command `only`, or with all of them when there is no such command. */
export async function buildProgram(only = ''): Promise<Command> {
  const program = new Command('postern')
    .description(
      'Lets an AI assistant work in the Chrome you are signed in to. You approve each message before it is sent.',
    )
    .version(VERSION)
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .showHelpAfterError('Add --help to see what the command takes.')
    .configureOutput({ outputError: (text, write) => write(printable(text)) })
    .addHelpText('after', '\nStart with `postern demo` to see it work, or `postern setup` to connect your own Chrome.');
  const wanted = Object.entries(COMMANDS).filter(([name]) => name === only || !Object.hasOwn(COMMANDS, only));
  for (const [name, load] of wanted) {
    if (HEADINGS[name]) program.commandsGroup(HEADINGS[name]);
    (await load())(program.command(name));
  }
  return program.commandsGroup('Help:').helpCommand(true);
}
