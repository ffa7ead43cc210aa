import type { BridgeClient } from '../../bridge/client/client.ts';
import { type ConnectOptions, connect } from '../../bridge/client/client.ts';
import { closedOf } from '../with-bridge.ts';

const WATCH_MS = 3000;

type Identity = Omit<ConnectOptions, 'start'>;

/** One agent's connection to the bridge, made again whenever it is needed. It never repeats a request. */
export class Link {
  onRejoined?: (bridge: BridgeClient) => void;
  #bridge?: BridgeClient;
  #attempt?: Promise<BridgeClient>;
  #watch?: NodeJS.Timeout;
  #ended = false;

  constructor(private readonly identity: () => Identity) {}

  /** The live connection. Starts the bridge if need be, and throws `bridge_unavailable` when it cannot. */
  async bridge(): Promise<BridgeClient> {
    // An attempt under way may be one that would not start the bridge, so its failure is not the last word.
    await this.#attempt?.catch(() => {});
    return this.#bridge && !this.#bridge.closed.aborted ? this.#bridge : this.#connect(true);
  }

  /** Lets an attempt finish first, so that no bridge comes up after this process has gone. */
  async end(): Promise<void> {
    this.#ended = true;
    clearTimeout(this.#watch);
    await this.#attempt?.catch(() => {});
    this.#bridge?.close();
  }

  #connect(mayStart: boolean): Promise<BridgeClient> {
    clearTimeout(this.#watch);
    this.#attempt ??= this.#try(mayStart).finally(() => {
      this.#attempt = undefined;
    });
    return this.#attempt;
  }

  async #try(mayStart: boolean): Promise<BridgeClient> {
    const identity = this.identity();
    const isRejoining = this.#bridge !== undefined;
    try {
      // A binding lives only as long as the bridge that made it.
      this.#bridge = await connect({ ...identity, start: mayStart && !identity.binding });
      void closedOf(this.#bridge).then(() => this.#watchForBridge());
      if (isRejoining) this.onRejoined?.(this.#bridge);
      return this.#bridge;
    } catch (error) {
      this.#watchForBridge();
      throw error;
    }
  }

  /** Rejoins a bridge that someone else starts, and so does not undo `postern stop`. */
  #watchForBridge(): void {
    if (this.#ended) return;
    clearTimeout(this.#watch);
    this.#watch = setTimeout(() => this.#connect(false).catch(() => {}), WATCH_MS).unref();
  }
}
