import { existsSync } from 'node:fs';
import { VERSION } from '../../actions/version.ts';
import type { Status } from '../../actions/wire/agent.ts';
import { isNewer } from '../../actions/wire/versions.ts';
import type { BridgeClient } from '../../bridge/client/client.ts';
import type { Finding } from '../../bridge/client/diagnose.ts';
import { stateFolder } from '../../bridge/state-folder.ts';
import { engines } from '../../package.json';
import { profileWithoutDeveloperMode } from '../browser/developer-mode.ts';
import { userDataFolders } from '../browser/find.ts';
import { BUILT_EXTENSION } from '../installation.ts';
import { findProgram } from '../programs.ts';
import { type Client, knownClients } from '../setup/clients.ts';
import { extensionVersionIn, stableExtensionFolder } from '../setup/extension-folder.ts';
import { lastingProfile } from '../setup/own-browser.ts';
import { registrationOf } from '../setup/registration.ts';
import { RELOAD_STEP } from '../setup/steps.ts';

type Browsers = Status['browsers'];

export function sound(name: string, detail: string): Finding {
  return { name, ok: true, detail };
}

export function broken(name: string, detail: string, fix: string): Finding {
  return { name, ok: false, detail, fix };
}

function namesOf(things: { name: string }[]): string {
  return things.map(({ name }) => name).join(', ');
}

export function checkNode(): Finding {
  const oldest = engines.node.replace('>=', '');
  const { node } = process.versions;
  if (!isNewer(oldest, node)) return sound('Node', node);
  return broken('Node', `Node ${node} is too old.`, `Install Node ${oldest} or later.`);
}

export function checkPairing(paired: Browsers): Finding {
  if (paired.length > 0) return sound('Pairing', namesOf(paired));
  return broken(
    'Pairing',
    'No browser is paired.',
    'Run `postern setup`, or `postern pair` if the extension is loaded.',
  );
}

export function checkConnection(paired: Browsers, connected: Browsers): Finding {
  if (connected.length > 0) return sound('Connection', namesOf(connected));
  const profile = profileWithoutDeveloperMode([lastingProfile().folder, ...userDataFolders()]);
  if (profile) {
    return broken(
      'Connection',
      `No paired browser is connected, and Developer mode is off in ${profile}, which disables the extension.`,
      'Open that browser, turn on "Developer mode" and Postern on chrome://extensions, and leave both on.',
    );
  }
  return broken(
    'Connection',
    `No paired browser is connected (${namesOf(paired)}).`,
    'Open that browser and Postern\'s popup. If Postern is disabled, turn on "Developer mode" on chrome://extensions. If it does not come to say "Connected", run `postern pair`.',
  );
}

export function checkExtension(connected: Browsers): Finding {
  const folder = existsSync(stableExtensionFolder()) ? stableExtensionFolder() : BUILT_EXTENSION;
  const onDisk = extensionVersionIn(folder);
  if (onDisk !== VERSION) {
    const detail = `${folder} holds ${onDisk ? `version ${onDisk}` : 'no extension'}, and this command is ${VERSION}.`;
    return broken('Extension', detail, `Run \`postern setup\`, then ${RELOAD_STEP}`);
  }
  const behind = connected.find(({ version }) => version !== onDisk);
  if (!behind) return sound('Extension', `${onDisk}, the same as on disk`);
  const detail = `${behind.name} runs version ${behind.version}, and ${folder} holds ${onDisk}.`;
  return broken('Extension', detail, `Check that it was loaded from that folder, then ${RELOAD_STEP}`);
}

export function checkSwitches(connected: Browsers): Finding {
  for (const { name, switches } of connected) {
    const off = switches?.enabled === false ? 'Enabled' : switches?.pageControl === false && 'Allow page control';
    if (off) return broken('Switches', `"${off}" is off in ${name}.`, "Turn it on in Postern's popup.");
  }
  const canSend = connected.every(({ switches }) => switches?.sending);
  return sound('Switches', canSend ? 'all on' : '"Allow sending" is off, so an assistant can draft but not send');
}

export async function checkDebugger({ remote }: BridgeClient, connected: Browsers): Promise<Finding> {
  for (const { name } of connected) {
    const { refusal } = await remote.request('tryDebugger', { browser: name });
    if (refusal === undefined) continue;
    return broken(
      'Debugger',
      `${name} can be read, but takes no input. ${refusal}`,
      'Look on chrome://policy for DeveloperToolsAvailability, DisableScreenshots, data loss rules, or runtime_blocked_hosts in ExtensionSettings. Ask whoever manages the browser, or use another.',
    );
  }
  return sound('Debugger', 'attaches');
}

/** Why this client could not use Postern, `false` if it could, and nothing if it has no entry. */
function faultOf(client: Client): string | false | undefined {
  const registration = registrationOf(client);
  if (registration.state === 'missing') return undefined;
  if (registration.state === 'broken') return registration.problem;
  if (registration.state !== 'outdated') return false;
  const { command, args, env } = registration.server;
  const entry = `The entry in ${client.file}`;
  if (/npx(\.cmd)?$/.test(command)) return `${entry} fetches a package by name, and Postern is in no registry`;
  const programs = [command, ...args.slice(0, Math.max(args.indexOf('mcp'), 0)).filter((arg) => arg[0] !== '-')];
  const gone = programs.find((program) => !existsSync(program) && !findProgram(program));
  if (gone) return `${entry} runs ${gone}, which is not there`;
  if (!args.includes('mcp')) return `${entry} does not run \`postern mcp\``;
  const folder = env?.POSTERN_HOME ?? (process.env.POSTERN_HOME ? undefined : stateFolder());
  return folder !== stateFolder() && `${entry} uses another state folder than ${stateFolder()}`;
}

export function checkClients(): Finding {
  const installed = knownClients().filter(({ isInstalled }) => isInstalled);
  if (installed.length === 0)
    return sound('Clients', 'none found; `postern setup --print` shows an entry for any other');
  const judged = installed.map((client) => ({ ...client, fault: faultOf(client) }));
  const faulty = judged.find(({ fault }) => fault);
  if (faulty) {
    const mend = registrationOf(faulty).state === 'broken' ? 'Mend that file, then run' : 'Run';
    return broken('Clients', `${faulty.fault}.`, `${mend} \`postern setup --client ${faulty.id}\`.`);
  }
  const working = judged.filter(({ fault }) => fault === false);
  if (working.length > 0) return sound('Clients', namesOf(working));
  return broken('Clients', `Postern has not been added to ${namesOf(installed)}.`, 'Run `postern setup`.');
}
