import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { defer } from '../support/cleanup.ts';
import type { Postern } from '../support/postern.ts';

export interface Forward {
  /** As the pairing page gives them through the forward. */
  pairing: { url: string; code: string };
  /** Holds back what the bridge sends, until the function that this gives is called. */
  stall(): () => void;
}

/** Another local port that leads to the bridge, as `ssh -L` makes one. */
export async function forwardTo(postern: Postern): Promise<Forward> {
  const bridgePort = Number(new URL((await postern.proof()).page).port);
  const toBridge = new Set<Socket>();
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ port: bridgePort, host: '127.0.0.1', noDelay: true });
    toBridge.add(far);
    near.on('error', () => far.destroy()).pipe(far);
    far.on('error', () => near.destroy()).pipe(near);
    far.on('close', () => toBridge.delete(far));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  defer(() => {
    server.close();
    for (const socket of toBridge) socket.destroy(new Error('The forward is closed.'));
  });
  const { port } = server.address() as AddressInfo;
  const proof = JSON.parse(await postern.cli('pair', '--json', '--port', `${port}`));
  return {
    pairing: (await (await postern.redeem(proof)).json()) as Forward['pairing'],
    stall() {
      for (const socket of toBridge) socket.pause();
      return () => {
        for (const socket of toBridge) socket.resume();
      };
    },
  };
}
