// Pairs with a bridge, and stays connected to it.
import { isSameValue } from '../../../actions/canonical-json.ts';
import { messageOf, PosternError } from '../../../actions/errors.ts';
import type { Handlers } from '../../../actions/wire/method.ts';
import type { ToBrowser } from '../../../actions/wire/tables.ts';
import { type KeyPair, keyPair } from '../../../bridge/channel/handshake.ts';
import { OpeningError } from '../../../bridge/channel/opening.ts';
import { parseBridgeUrl, parseCode } from '../../../bridge/channel/pairing-code.ts';
import type { LinkStatus } from '../../shared/view.ts';
import type { Connection } from '../state/bridge.ts';
import type { State } from '../state/state.ts';
import { explainFailure, openConnection } from './connection.ts';
import { mirrorState } from './mirror.ts';
import { backOff, isListening, wakeWhilePaired } from './retry.ts';
import { loadLink, type Pairing, saveLink } from './store.ts';

function refusal(problem: string): PosternError {
  return new PosternError('invalid_request', problem, { next: 'Run `postern pair` and copy both values again.' });
}

export class Link {
  /** Aborting it closes the connection and ends the attempts made under the present settings. */
  #settings = new AbortController();

  /** Construct it in the worker's first turn, so that Chrome knows what to wake it for. */
  constructor(
    private readonly state: State,
    private readonly handlers: Handlers<ToBrowser>,
  ) {
    // Waking the worker is all that these are for.
    chrome.alarms.onAlarm.addListener(() => {});
    chrome.runtime.onStartup.addListener(() => {});
    this.#resume(this.#settings.signal).catch((error) => {
      this.#setStatus({ state: 'disconnected', problem: `The pairing could not be read: ${messageOf(error)}` });
    });
  }

  /** `beforeUse` runs once the new settings have worked. Otherwise this throws, and any earlier pairing stays. */
  async pair(urlText: string, codeText: string, beforeUse: () => Promise<void>): Promise<void> {
    const { state, handlers } = this;
    const url = parseBridgeUrl(urlText.trim());
    const code = parseCode(codeText.trim());
    if (!url) throw refusal('The bridge URL must look like http://127.0.0.1:54321, as the pairing page shows it.');
    if (!code) throw refusal('That is not a whole pairing code. Copy it again from the pairing page.');

    const signal = this.#replaceSettings();
    this.#setStatus({ state: 'connecting', url });
    const earlier = await loadLink(state);
    await saveLink(state, earlier);
    const { own } = earlier;
    const pairing = { url, bridgeKey: code.bridgeKey };
    const opened = await openConnection({ own, pairing, psk: code.psk, handlers, signal }).catch((error) => {
      if (signal.aborted) throw new PosternError('invalid_request', 'The settings changed while pairing.');
      const problem = explainFailure(error, url, true);
      if (!earlier.pairing) this.#setStatus({ state: 'unpaired', problem });
      else void this.#stayConnected(own, earlier.pairing, signal);
      throw refusal(earlier.pairing ? `${problem} The earlier pairing is kept.` : problem);
    });
    await Promise.all([beforeUse(), saveLink(state, { own, pairing }), wakeWhilePaired(true)]);
    void this.#hold(opened).then(() => this.#stayConnected(own, pairing, signal));
  }

  /** Forgets the bridge and this browser's key. A bridge that is connected forgets the browser too. */
  async unpair(): Promise<void> {
    this.state.bridge.connection?.remote.notify('unpair', {});
    this.#replaceSettings();
    this.#setStatus({ state: 'unpaired' });
    await saveLink(this.state, { own: keyPair() });
    await wakeWhilePaired(false);
  }

  async #resume(signal: AbortSignal): Promise<void> {
    const { own, pairing } = await loadLink(this.state);
    if (signal.aborted) return;
    await wakeWhilePaired(pairing !== undefined);
    if (pairing) await this.#stayConnected(own, pairing, signal);
    else this.#setStatus({ state: 'unpaired' });
  }

  async #stayConnected(own: KeyPair, pairing: Pairing, signal: AbortSignal): Promise<void> {
    const { url } = pairing;
    for (let failures = 0; !signal.aborted; ) {
      if (failures === 0) this.#setStatus({ state: 'connecting', url });
      let refused = false;
      try {
        if (!(await isListening(url))) throw new OpeningError('unreachable');
        await this.#hold(await openConnection({ own, pairing, handlers: this.handlers, signal }));
        failures = 0;
      } catch (error) {
        if (signal.aborted) return;
        failures++;
        // Anything on the port could say "refused", so the keys stay.
        refused = error instanceof OpeningError && error.kind === 'refused';
        this.#setStatus({
          state: refused ? 'unpaired' : 'disconnected',
          url,
          problem: explainFailure(error, url, false),
        });
      }
      await backOff(failures, refused);
    }
  }

  /** Resolves when the connection has closed. */
  async #hold(opened: Connection): Promise<void> {
    if (opened.closed.aborted) return;
    const ended = new Promise((resolve) => opened.closed.addEventListener('abort', resolve));
    this.state.bridge.connection = opened;
    void mirrorState(this.state, opened);
    this.#setStatus({ state: 'connected', url: opened.bridgeOrigin });
    await ended;
  }

  #setStatus(status: LinkStatus): void {
    const { bridge, viewChanged } = this.state;
    if (isSameValue({ ...status }, { ...bridge.status })) return;
    bridge.status = status;
    viewChanged.emit();
  }

  #replaceSettings(): AbortSignal {
    this.#settings.abort();
    this.#settings = new AbortController();
    return this.#settings.signal;
  }
}
