import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { defer } from '../support/cleanup.ts';

type Direction = 'toBridge' | 'toBrowser';

/** Sits between the extension and the bridge, as an SSH forward would, and can stall or cut what passes. */
export class Relay {
  readonly #sockets = new Set<Socket>();
  readonly #held = new Map<Direction, (() => void)[]>();
  #port = 0;

  static async start(bridgePort: number): Promise<Relay> {
    const relay = new Relay();
    const server = createServer({ noDelay: true }, (browser) => {
      const bridge = connect({ port: bridgePort, host: '127.0.0.1', noDelay: true });
      relay.#forward(browser, bridge, 'toBridge');
      relay.#forward(bridge, browser, 'toBrowser');
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    relay.#port = (server.address() as AddressInfo).port;
    defer(() => {
      server.close();
      relay.cut();
    });
    return relay;
  }

  get url(): string {
    return `http://127.0.0.1:${this.#port}`;
  }

  /** Keeps back what travels this way. It is lost if its connection ends before `release`. */
  hold(...directions: Direction[]): void {
    for (const direction of directions) this.#held.set(direction, this.#held.get(direction) ?? []);
  }

  release(): void {
    const writes = [...this.#held.values()].flat();
    this.#held.clear();
    for (const write of writes) write();
  }

  cut(): void {
    for (const socket of this.#sockets) socket.destroy();
  }

  #forward(from: Socket, to: Socket, direction: Direction): void {
    this.#sockets.add(from);
    from.on('error', () => {});
    from.on('data', (chunk) => {
      const write = (): void => void (to.writable && to.write(chunk));
      if (!this.#held.get(direction)?.push(write)) write();
    });
    from.on('close', () => {
      this.#sockets.delete(from);
      to.end(() => to.destroy());
    });
  }
}
