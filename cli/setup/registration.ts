import { messageOf } from '../../actions/errors.ts';
import { stateFolder } from '../../bridge/state-folder.ts';
import { mcpCommand } from '../installation.ts';
import type { Client, Server } from './clients.ts';
import { readConfig, writeConfig } from './config-file.ts';
import { isTable } from './config-format.ts';
import { ConfigText } from './config-text.ts';

const ENTRY_NAME = 'postern';
/** Any other command, such as `ssh`, is the owner's own arrangement. */
const LOCAL_COMMAND = /(?:^|[\\/])(?:node|nodejs|npx|postern)(?:\.exe|\.cmd)?$/i;

export type Registration =
  /** `text` is the file as it should be. */
  | { state: 'missing'; text: string }
  | { state: 'outdated'; text: string; server: Server }
  | { state: 'current' | 'custom' }
  | { state: 'broken'; problem: string };

/** Clients pass on few variables, so a state folder that a variable chose is spelled out. */
function thisServer(): Server {
  const isChosen = process.env.POSTERN_HOME || process.env.XDG_DATA_HOME;
  return { ...mcpCommand(), ...(isChosen && { env: { POSTERN_HOME: stateFolder() } }) };
}

/** What an entry runs, in any client's spelling. */
function serverIn(entry: Record<string, unknown>): Server {
  const [command = '', ...args] = [entry.command ?? [], entry.args ?? []].flat().map(String);
  const env = entry.env ?? entry.environment;
  return {
    command,
    args,
    env: isTable(env) && env.POSTERN_HOME ? { POSTERN_HOME: String(env.POSTERN_HOME) } : undefined,
  };
}

/** How `text`, the content of a client's file, stands to `wanted`. Options that the owner added after `mcp` stay. */
export function registrationIn(client: Client, text: string, wanted: Server): Registration {
  const config = new ConfigText(client.file, text);
  const path = [client.section, ENTRY_NAME];
  const entry = config.get(path);
  if (!isTable(entry) || Object.keys(entry).length === 0) {
    // In TOML a table of its own, where the owner can add a line.
    if (config.get([client.section]) === undefined) config.merge(path, client.entryFor(wanted));
    else config.merge([client.section], { [ENTRY_NAME]: client.entryFor(wanted) });
    return { state: 'missing', text: config.toString() };
  }
  const server = serverIn(entry);
  if (!LOCAL_COMMAND.test(server.command) && server.command !== wanted.command) return { state: 'custom' };
  const options = server.args.includes('mcp') ? server.args.slice(server.args.indexOf('mcp') + 1) : [];
  config.merge(path, client.entryFor({ ...wanted, args: [...wanted.args, ...options] }));
  return config.toString() === text ? { state: 'current' } : { state: 'outdated', text: config.toString(), server };
}

export function registrationOf(client: Client): Registration {
  try {
    return registrationIn(client, readConfig(client.file), thisServer());
  } catch (error) {
    return { state: 'broken', problem: `${client.file} ${messageOf(error)}` };
  }
}

/** Reads the file afresh, since a running client may have rewritten it. Returns the state that it was in. */
export function register(client: Client): Registration & { backup?: string } {
  const registration = registrationOf(client);
  if (!('text' in registration)) return registration;
  try {
    return { ...registration, backup: writeConfig(client.file, registration.text) };
  } catch (error) {
    return { state: 'broken', problem: `${client.file} ${messageOf(error)}` };
  }
}

/** The client's file as it would be with nothing else in it. */
export function snippetFor(client: Client): string {
  const config = new ConfigText(client.file, '');
  config.merge([client.section, ENTRY_NAME], client.entryFor(thisServer()));
  return config.toString().trimEnd();
}
