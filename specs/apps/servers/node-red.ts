import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '../../support/cleanup.ts';
import { freePort } from '../../support/pages.ts';
import { type App, PROGRAMS, serveFront, startServer } from './app.ts';

type FlowNode = Record<string, unknown>;

export interface NodeRed extends App {
  /** The deployed nodes. */
  flows(): Promise<FlowNode[]>;
  deploy(nodes: FlowNode[]): Promise<unknown>;
  stop(): Promise<unknown>;
}

export async function startNodeRed(): Promise<NodeRed> {
  const folder = temporaryFolder('node-red');
  const port = await freePort();
  const settings = {
    uiHost: '127.0.0.1',
    uiPort: port,
    flowFile: 'flows.json',
    telemetry: { enabled: false, updateNotification: false },
    externalModules: { palette: { allowInstall: false } },
    editorTheme: { tours: false, palette: { catalogues: [] } },
  };
  writeFileSync(join(folder, 'settings.js'), `module.exports = ${JSON.stringify(settings)};`);
  const entry = join(PROGRAMS, 'node-red', 'node_modules', 'node-red', 'red.js');
  const stop = await startServer([process.execPath, entry, '-u', folder, '--no-telemetry'], folder, port);
  const front = await serveFront(port);
  const api = `http://127.0.0.1:${port}/flows`;
  return {
    ...front,
    home: `${front.origin}/`,
    signIn: async () => {},
    flows: async () => (await fetch(api)).json() as Promise<FlowNode[]>,
    deploy: (nodes) =>
      fetch(api, { method: 'POST', body: JSON.stringify(nodes), headers: { 'content-type': 'application/json' } }),
    stop,
  };
}
