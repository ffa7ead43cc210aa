import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf, PosternError } from '../../actions/errors.ts';
import { hasCode, portTaken, readPort, writeWhole } from '../state-files.ts';
import type { StatePaths } from '../state-folder.ts';

/**
 * Listens on the kept port, choosing it on the first start. Holding the port is what makes a process the bridge, so
 * of several that start at once all but one throw here.
 */
export async function listen(paths: StatePaths): Promise<{ server: Server; port: number }> {
  const kept = readPort(paths);
  const server = createServer().listen({ host: '127.0.0.1', port: kept ?? 0, exclusive: true });
  try {
    await once(server, 'listening');
  } catch (error) {
    if (kept && (hasCode(error, 'EADDRINUSE') || hasCode(error, 'EACCES'))) throw portTaken(paths, kept);
    throw new PosternError('bridge_unavailable', `The bridge cannot listen on 127.0.0.1: ${messageOf(error)}`);
  }
  const { port } = server.address() as AddressInfo;
  let won = false;
  try {
    won = kept !== undefined || writeWhole(paths.port, `${port}\n`, { exclusive: true });
  } finally {
    if (!won) server.close();
  }
  return won ? { server, port } : listen(paths);
}
