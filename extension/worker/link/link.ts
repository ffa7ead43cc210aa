import { messageOf, PosternError } from '../../../actions/errors.ts';
import type { Handlers } from '../../../actions/wire/method.ts';
import type { ToBrowser } from '../../../actions/wire/tables.ts';
import { keyPair } from '../../../bridge/channel/handshake.ts';
import { OpeningError } from '../../../bridge/channel/opening.ts';
import { parseBridgeUrl, parseCode } from '../../../bridge/channel/pairing-code.ts';
import type { LinkStatus } from '../owner/view.ts';
import { type Connection, explainFailure, openConnection } from './connection.ts';
import { isListening, pauseAfter, wakeWhilePaired } from './retry.ts';
import { loadLink, type Pairing, type Stored, saveLink } from './store.ts';

export type { Connection };

interface LinkOptions {
  handlers: Handlers<ToBrowser>;
  onConnected(connection: Connection): void;
  onStatus(): void;
}

let options: LinkOptions;
let status: LinkStatus = { state: 'connecting' };
let connection: Connection | undefined;
/** Aborting it closes the connection and ends the attempts made under the present settings. */
let settings = new AbortController();

export function currentConnection(): Connection | undefined {
  return connection?.closed.aborted ? undefined : connection;
}

export function linkStatus(): LinkStatus {
  return status;
}

function setStatus(next: LinkStatus): void {
  if (next.state === status.state && next.url === status.url && next.problem === status.problem) return;
  status = next;
  options.onStatus();
}

function replaceSettings(): AbortSignal {
  settings.abort();
  settings = new AbortController();
  return settings.signal;
}

/** Resolves when the connection has closed. */
async function hold(opened: Connection): Promise<void> {
  if (opened.closed.aborted) return;
  const ended = new Promise((resolve) => opened.closed.addEventListener('abort', resolve));
  connection = opened;
  options.onConnected(opened);
  setStatus({ state: 'connected', url: opened.bridgeOrigin });
  await ended;
}

async function stayConnected(own: Stored['own'], pairing: Pairing, signal: AbortSignal): Promise<void> {
  const { url } = pairing;
  for (let failures = 0; !signal.aborted; ) {
    if (failures === 0) setStatus({ state: 'connecting', url });
    let refused = false;
    try {
      if (!(await isListening(url))) throw new OpeningError('unreachable');
      await hold(await openConnection({ own, pairing, handlers: options.handlers, signal }));
      failures = 0;
    } catch (error) {
      if (signal.aborted) return;
      failures++;
      // Anything on the port could say "refused", so the keys stay.
      refused = error instanceof OpeningError && error.kind === 'refused';
      setStatus({ state: refused ? 'unpaired' : 'disconnected', url, problem: explainFailure(error, url, false) });
    }
    await pauseAfter(failures, refused);
  }
}

async function resume(signal: AbortSignal): Promise<void> {
  const { own, pairing } = await loadLink();
  if (signal.aborted) return;
  await wakeWhilePaired(pairing !== undefined);
  if (pairing) await stayConnected(own, pairing, signal);
  else setStatus({ state: 'unpaired' });
}

/** Call synchronously as the worker starts, so that Chrome knows what to wake it for. */
export function startLink(linkOptions: LinkOptions): void {
  options = linkOptions;
  // Waking the worker is all that these are for.
  chrome.alarms.onAlarm.addListener(() => {});
  chrome.runtime.onStartup.addListener(() => {});
  resume(settings.signal).catch((error) => {
    setStatus({ state: 'disconnected', problem: `The pairing could not be read: ${messageOf(error)}` });
  });
}

function badSettings(problem: string): PosternError {
  setStatus({ state: 'unpaired', problem });
  return new PosternError('invalid_request', problem, { next: 'Run `postern pair` and copy both values again.' });
}

/** Closes the old connection first. Throws, and leaves the browser unpaired, if the new settings do not work. */
export async function pair(urlText: string, codeText: string): Promise<void> {
  const signal = replaceSettings();
  const url = parseBridgeUrl(urlText.trim());
  const code = parseCode(codeText.trim());
  setStatus({ state: 'connecting', url });
  const { own } = await loadLink();
  await saveLink({ own });
  if (!url) throw badSettings('The bridge URL must look like http://127.0.0.1:54321, as the pairing page shows it.');
  if (!code) throw badSettings('That is not a whole pairing code. Copy it again from the pairing page.');

  const pairing = { url, bridgeKey: code.bridgeKey };
  const opened = await openConnection({ own, pairing, psk: code.psk, handlers: options.handlers, signal }).catch(
    (error) => {
      if (signal.aborted) throw new PosternError('invalid_request', 'The settings changed while pairing.');
      throw badSettings(explainFailure(error, url, true));
    },
  );
  await Promise.all([saveLink({ own, pairing }), wakeWhilePaired(true)]);
  void hold(opened).then(() => stayConnected(own, pairing, signal));
}

/** Forgets the bridge and this browser's key. A bridge that is connected forgets the browser too. */
export async function unpair(): Promise<void> {
  currentConnection()?.remote.notify('unpair', {});
  replaceSettings();
  setStatus({ state: 'unpaired' });
  await saveLink({ own: keyPair() });
  await wakeWhilePaired(false);
}
