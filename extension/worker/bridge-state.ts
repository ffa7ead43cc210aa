import { connected } from './connected.ts';
import { dropForbiddenRequests } from './consent/authority.ts';
import { currentSettings, pause, policyChanged } from './consent/policy.ts';
import { dropRequests } from './consent/requests.ts';
import type { Connection } from './link/link.ts';
import { viewChanged } from './owner/changed.ts';
import { flushRecords } from './owner/record.ts';
import { ready } from './ready.ts';
import { adoptBrowserNumber, heldTabs, tabsChanged } from './tabs/held.ts';

let told: Connection | undefined;
let connectedAgents: string[] = [];

/** The agents that are connected now, and those that hold a tab. */
export function knownAgents(): string[] {
  return [...new Set([...connectedAgents, ...heldTabs().flatMap(({ owner }) => owner ?? [])])];
}

export function setConnectedAgents(agents: string[]): void {
  connectedAgents = agents;
  viewChanged.emit();
}

function tellBridge(): void {
  const { name, policy } = currentSettings();
  const tabs = heldTabs().map(({ id, owner, origin }) => ({ tab: id, owner, origin }));
  told?.remote.notify('state', { name, policy, tabs });
  viewChanged.emit();
}

/** The bridge sends no command until it has the first state, so a pause that it kept is in force by then. */
export async function greet(connection: Connection): Promise<void> {
  await ready;
  await adoptBrowserNumber(connection.browser);
  if (connection.pause) await pause();
  if (connection.closed.aborted) return;
  told = connection;
  connection.closed.addEventListener('abort', () => {
    // Refs end with the connection, and a request to act on one ends with its ref.
    dropRequests(({ kind }) => kind === 'action');
    setConnectedAgents([]);
  });
  tellBridge();
  flushRecords();
  connected.emit(connection);
}

/** Keeps the bridge's copy of the policy and the tabs in step. */
export function mirrorState(): void {
  policyChanged.on(tellBridge);
  policyChanged.on(dropForbiddenRequests);
  tabsChanged.on(tellBridge);
}
