import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { messageOf, PosternError } from '../../actions/errors.ts';
import { hasCode, IN_SANDBOX, portTaken, readPort, writeWhole } from '../state-files.ts';
import type { StatePaths } from '../state-folder.ts';

/** Below the ports that systems hand to outgoing connections, and that Windows reserves anew at each boot. */
const PORTS = [20_000, 30_000] as const;
const TRIES = 50;

function explain(error: unknown, paths: StatePaths, port: number): PosternError {
  if (hasCode(error, 'EADDRINUSE')) return portTaken(paths, port);
  const isReserved = process.platform === 'win32' && hasCode(error, 'EACCES');
  return new PosternError('bridge_unavailable', `The bridge cannot listen on 127.0.0.1: ${messageOf(error)}`, {
    next: isReserved
      ? `Windows may have reserved the port. Restart Windows, or delete ${paths.port} to get one that it does not reserve, and run \`postern pair\` again.`
      : IN_SANDBOX,
  });
}

/** Listens on the kept port, choosing it on the first start. Of several that start at once, all but one throw here. */
export async function listen(paths: StatePaths, tries = TRIES): Promise<{ server: Server; port: number }> {
  const kept = readPort(paths);
  const port = kept ?? randomInt(...PORTS);
  const server = createServer().listen({ host: '127.0.0.1', port, exclusive: true });
  try {
    await once(server, 'listening');
  } catch (error) {
    if (!kept && tries > 1 && hasCode(error, 'EADDRINUSE', 'EACCES')) return listen(paths, tries - 1);
    throw explain(error, paths, port);
  }
  let won = false;
  try {
    won = kept !== undefined || writeWhole(paths.port, `${port}\n`, { exclusive: true });
  } finally {
    if (!won) server.close();
  }
  return won ? { server, port } : listen(paths);
}
