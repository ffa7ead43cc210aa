import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { generate } from 'selfsigned';
import { WebSocketServer } from 'ws';
import { Gmail } from './gmail/server.ts';
import { Slack } from './slack/server.ts';

export interface StandIns {
  gmail: Gmail;
  slack: Slack;
  /** For `launchBrowser`, which then reaches the stand-ins at the real origins. */
  launch: { hosts: Record<string, number>; certificate: string };
  stop(): Promise<void>;
}

/** Where a stand-in is served as a site that no profile knows. */
export function unknownHost(host: string): string {
  return `${host}.test`;
}

/** Serves the Gmail and Slack stand-ins on one loopback port. */
export async function startStandIns(): Promise<StandIns> {
  const [gmail, slack] = [new Gmail(), new Slack()];
  const sites = [gmail, slack];
  const [pems] = await Promise.all([
    generate([{ name: 'commonName', value: 'stand-in' }], { keyType: 'ec', algorithm: 'sha256' }),
    ...sites.map((site) => site.build()),
  ]);
  const siteOf = (request: IncomingMessage) =>
    sites.find(({ host }) => [host, unknownHost(host)].includes(request.headers.host ?? ''));
  const server = createServer({ key: pems.private, cert: pems.cert }, (request, response) => {
    const site = siteOf(request);
    if (site) site.serve(request, response);
    else response.writeHead(404).end();
  });
  const sockets = new WebSocketServer({ server });
  sockets.on('connection', (socket, request) => siteOf(request)?.adopt(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    gmail,
    slack,
    launch: {
      hosts: Object.fromEntries(sites.flatMap(({ host }) => [host, unknownHost(host)].map((name) => [name, port]))),
      certificate: pems.cert,
    },
    async stop() {
      for (const socket of sockets.clients) socket.terminate();
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
