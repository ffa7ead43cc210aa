import type { RequestListener } from 'node:http';
import { isDeepStrictEqual } from 'node:util';
import { failureOf, messageOf, PosternError } from '../actions/errors.ts';
import { explainDatabaseError, openDatabase } from '../receipts/database.ts';
import { lockFile } from '../receipts/lock.ts';
import { connect } from './client/client.ts';
import type { StartReport } from './client/launch.ts';
import { Daemon } from './daemon/daemon.ts';
import { listen } from './daemon/listen.ts';
import { acceptUpgrades } from './daemon/upgrade.ts';
import { bulkAead } from './native-aead.ts';
import { prepareFolder, readExtensionIds, readKeys, readPort, rememberNode, writeNewKeys } from './state-files.ts';
import { type StatePaths, statePaths } from './state-folder.ts';

/** For the last answers to leave. */
const EXIT_DELAY_MS = 20;
const FOLDER_CHECK_MS = 2000;

/** Most bridges never pair a browser, so hono and the web platform under it load only for one that does. */
function httpListener({ port, core: { proofs }, authenticator }: Daemon): RequestListener {
  const deps = { port, proofs, bridgeKey: () => authenticator.keys.bridge.public };
  let routes: Promise<RequestListener> | undefined;
  return (request, response) => {
    // The extension's way of asking whether anything listens.
    if (request.method === 'HEAD') return void response.writeHead(204, { Connection: 'close' }).end();
    routes ??= import('./pairing/routes.ts').then(({ pairingRoutes }) => pairingRoutes(deps));
    routes.then((listener) => listener(request, response)).catch(() => response.destroy());
  };
}

async function start(paths: StatePaths): Promise<Daemon> {
  prepareFolder(paths);
  const bulk = await bulkAead();
  const keys = readKeys(paths) ?? writeNewKeys(paths, { exclusive: true });
  const { server, port } = await listen(paths);
  try {
    // Opening the database settles what the last bridge left in flight. The port alone cannot guard that, since each
    // network namespace has its own.
    const unlock = lockFile(paths.lock);
    rememberNode(paths);
    function onStopped(): void {
      unlock();
      server.close();
      setTimeout(() => process.exit(0), EXIT_DELAY_MS);
    }
    const daemon = new Daemon({ paths, port, keys, database: openDatabase(paths.database), bulk, onStopped });
    server.on('request', httpListener(daemon));
    server.on('error', (error) => console.error(messageOf(error)));
    acceptUpgrades(
      server,
      (wire, trust) => daemon.authenticator.accept(wire, trust),
      () => readExtensionIds(paths),
    );
    return daemon;
  } catch (error) {
    server.close();
    throw explainDatabaseError(error, paths.database);
  }
}

/** Tells a person who ran `postern serve` twice that it is their own bridge on the port. */
async function explainToPerson(error: unknown): Promise<unknown> {
  if (!(error instanceof PosternError) || !error.failure.details?.port) return error;
  const running = await connect({ start: false }).catch(() => undefined);
  if (!running) return error;
  running.close();
  return new PosternError('bridge_unavailable', `A bridge is already running on port ${error.failure.details.port}.`, {
    next: 'Run `postern stop` first.',
  });
}

/** With its port or keys deleted or replaced, no command could reach this bridge to stop it. */
function isStranded({ core: { paths }, port, authenticator }: Daemon): boolean {
  try {
    return readPort(paths) !== port || !isDeepStrictEqual(readKeys(paths), authenticator.keys);
  } catch {
    // A file that cannot be read just now may be as it was.
    return false;
  }
}

function report(outcome: StartReport): Promise<unknown> {
  // The starter may be gone, which is no reason to stop.
  return new Promise((resolve) => process.send?.(outcome, undefined, {}, resolve));
}

/** Resolves once the bridge listens. It then runs until it is stopped, and ends the process. */
export async function serve(): Promise<void> {
  const paths = statePaths();
  const onDemand = process.send !== undefined;
  process.umask(0o077);
  // On a full disk the log cannot be written either, and the bridge must stay up to say so.
  process.stderr.on('error', () => {});
  const daemon = await start(paths).catch(async (error: unknown) => {
    if (!onDemand) throw await explainToPerson(error);
    await report({ failure: failureOf(error, 'bridge_unavailable') });
    throw error;
  });

  const stop = (): void => void daemon.stop();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, stop);
  process.on('unhandledRejection', (error) => console.error(daemon.core.explain(error).message));
  setInterval(() => isStranded(daemon) && stop(), FOLDER_CHECK_MS);
  if (onDemand) await report({});
  else console.error(`The bridge is listening on 127.0.0.1:${daemon.port}. Press Ctrl+C to stop it.`);
}
