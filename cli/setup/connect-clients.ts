import { confirm, log } from '@clack/prompts';
import { CLI_ENTRY } from '../installation.ts';
import { printable } from '../text.ts';
import { answerOf } from './ask.ts';
import type { Client } from './clients.ts';
import { type Registration, register, registrationOf } from './registration.ts';

function tell({ name, file }: Client, result: Registration & { backup?: string }): void {
  if (result.state === 'broken') log.error(printable(`${name}: ${result.problem}, so it was left alone.`));
  else if (result.state === 'current') log.success(`${name} has Postern already.`);
  else if (result.state === 'custom')
    log.info(`${name} has a "postern" entry of your own making, which was left alone.`);
  else {
    const backup = result.backup ? `\nThe file as it was: ${result.backup}` : '';
    log.success(printable(`${name}: wrote ${file}. Restart ${name} to load Postern.${backup}`));
  }
}

/** Registers the MCP server with each client, asking first unless `yes`. Returns the clients whose file is broken. */
export async function connectClients(clients: Client[], yes: boolean): Promise<Client[]> {
  if (clients.length === 0)
    log.warn('No MCP client was found. `postern setup --print` shows the entry to add by hand.');
  else if (/[\\/]_npx[\\/]/.test(CLI_ENTRY)) {
    log.warn("This copy of Postern is in npm's cache. Install it for good and run setup again before that is cleared.");
  }
  const broken: Client[] = [];
  for (const client of clients) {
    const found = registrationOf(client);
    const verb = found.state === 'outdated' ? 'Update Postern in' : 'Add Postern to';
    const message = printable(`${verb} ${client.name}? This edits ${client.file}`);
    if ('text' in found && !yes && !(await answerOf(confirm({ message })))) continue;
    const result = 'text' in found ? register(client) : found;
    tell(client, result);
    if (result.state === 'broken') broken.push(client);
    else if (client.note) log.info(client.note);
  }
  return broken;
}
