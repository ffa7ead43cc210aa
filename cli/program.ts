import { Command } from 'commander';
import { VERSION } from '../actions/version.ts';
import { printable } from './text.ts';

type Register = (program: Command) => void;

/** In the order of `postern --help`. Each loads only when it is run, so that `mcp` and `serve` stay small. */
const COMMANDS: Record<string, () => Promise<Register>> = {
  setup: async () => (await import('./commands/setup.ts')).registerSetup,
  demo: async () => (await import('./commands/demo.ts')).registerDemo,
  launch: async () => (await import('./commands/launch.ts')).registerLaunch,
  pair: async () => (await import('./commands/pair.ts')).registerPair,
  extension: async () => (await import('./commands/extension.ts')).registerExtension,
  mcp: async () => (await import('./commands/mcp.ts')).registerMcp,
  call: async () => (await import('./commands/call.ts')).registerCall,
  copilot: async () => (await import('./commands/copilot.ts')).registerCopilot,
  artifact: async () => (await import('./commands/artifact.ts')).registerArtifact,
  status: async () => (await import('./commands/status.ts')).registerStatus,
  doctor: async () => (await import('./commands/doctor.ts')).registerDoctor,
  site: async () => (await import('./commands/site.ts')).registerSite,
  receipts: async () => (await import('./commands/receipts.ts')).registerReceipts,
  journal: async () => (await import('./commands/journal.ts')).registerJournal,
  pause: async () => (await import('./commands/pause.ts')).registerPause,
  unpair: async () => (await import('./commands/unpair.ts')).registerUnpair,
  rotate: async () => (await import('./commands/rotate.ts')).registerRotate,
  stop: async () => (await import('./commands/stop.ts')).registerStop,
  serve: async () => (await import('./commands/serve.ts')).registerServe,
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
    (await load())(program);
  }
  return program.commandsGroup('Help:').helpCommand(true);
}
