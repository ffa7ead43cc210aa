import { intro, log, outro } from '@clack/prompts';
import { CommandError } from '../command-error.ts';
import { invocation } from '../installation.ts';
import { print } from '../output.ts';
import { withBridge } from '../with-bridge.ts';
import { type Client, knownClients } from './clients.ts';
import { connectBrowser } from './connect-browser.ts';
import { connectClients } from './connect-clients.ts';
import { installExtension } from './extension-folder.ts';
import { snippetFor } from './registration.ts';
import { RELOAD_STEP } from './steps.ts';

export interface SetupOptions {
  yes?: boolean;
  print?: boolean;
  /** Client IDs. Without them, the clients that are installed. */
  client?: string[];
}

/** One client's entry is printed bare, so that a script can use it. */
function printEntries(clients: Client[], isBare: boolean): void {
  const heading = ({ name, file }: Client): string => (isBare ? '' : `# ${name}: ${file}\n`);
  print(clients.map((client) => heading(client) + snippetFor(client)).join('\n\n'));
}

export async function runSetup({ yes = false, print: printOnly, client: named }: SetupOptions): Promise<void> {
  const clients = knownClients().filter(({ id, isInstalled }) => (named ? named.includes(id) : isInstalled));
  if (printOnly) return printEntries(clients.length > 0 ? clients : knownClients(), named?.length === 1);
  if (!yes && !process.stdin.isTTY) {
    throw new CommandError(
      'Setup asks before it writes, and there is no terminal to ask on.',
      'Add --yes to write without asking, or --print to see the entries.',
    );
  }

  intro('Postern setup');
  if (invocation() !== 'postern') {
    log.info(`\`postern\` is not on your PATH. Where a message names it, type:\n${invocation()}`);
  }
  const { folder, wasUpdated } = installExtension();
  if (wasUpdated) log.warn(`The extension was updated. To use it, ${RELOAD_STEP}`);
  const isPaired = await withBridge((bridge) => connectBrowser(bridge, folder, yes));
  const broken = await connectClients(clients, yes);
  if (broken.length > 0) {
    throw new CommandError(
      `Postern was not added to ${broken.map(({ file }) => file).join(' or ')}.`,
      'Mend that and run `postern setup` again, or add the entry from `postern setup --print` by hand.',
    );
  }
  outro(
    isPaired
      ? 'Done. Try asking your assistant: "Use Postern to open Gmail and tell me what is new."'
      : `Once the browser is paired, \`${invocation()} doctor\` checks every link.`,
  );
}
