import type { TestBrowser } from '../support/browser.ts';
import { CLI_ENTRY, Postern } from '../support/postern.ts';
import { type Contender, Meter, refFinder } from './contender.ts';
import type { Site } from './site.ts';

/** A paired Postern with the site in mode "Act". */
export interface Installation extends TestBrowser {
  postern: Postern;
}

export async function installPostern(site: Site, headed: boolean): Promise<Installation> {
  const postern = new Postern();
  const running = await postern.pairBrowser({ headed });
  await running.owner.allow(site.origin, 'Act');
  return { ...running, postern };
}

export function connectAgent({ postern }: Installation): Promise<Meter> {
  return Meter.connect({ command: process.execPath, args: [CLI_ENTRY, 'mcp'], env: postern.env });
}

/** A new agent, working in a background tab. */
export async function posternAgent(installation: Installation, site: Site): Promise<Contender & { meter: Meter }> {
  const meter = await connectAgent(installation);
  await meter.call('open', { url: site.visit('form').url });
  const bridge = (await installation.postern.status()).pid;
  return {
    browser: installation.browser,
    meter,
    open: (url, find) => meter.call('navigate', { url, find }),
    snapshot: () => meter.call('snapshot', { max_bytes: 4_000_000 }),
    bounded: () => meter.call('snapshot'),
    find: (find) => meter.call('snapshot', { find }),
    refOf: refFinder(/^\s*(e\w+)/),
    click: (ref) => meter.call('activate', { ref }),
    fillThen: (fields, { ref: activate }) =>
      meter.call('fill', {
        fields: fields.map(([ref, value]) => ({ ref, value })),
        ...(activate ? { activate } : { key: 'Enter' }),
      }),
    pids: () => [meter.pid, bridge],
  };
}
