// Keeps the bridge's copy of the policy and the tabs in step, for as long as a connection lasts.
import type { Connection } from '../state/bridge.ts';
import type { State } from '../state/state.ts';

/** The bridge sends no command until it has the first state, so a pause that it kept is in force by then. */
export async function mirrorState(state: State, connection: Connection): Promise<void> {
  const { bridge, policy, tabs, requests, viewChanged } = state;
  await state.ready;
  await tabs.adoptBrowserNumber(connection.browser);
  if (connection.pause) await policy.pause();
  if (connection.closed.aborted) return;

  function tell(): void {
    const held = tabs.all().map(({ id, owner, origin }) => ({ tab: id, owner, origin }));
    connection.remote.notify('state', { name: policy.settings.name, policy: policy.current, tabs: held });
  }
  const stops = [policy.changed.on(tell), tabs.changed.on(tell)];
  connection.closed.addEventListener('abort', () => {
    for (const stop of stops) stop();
    // Refs end with the connection, and a request to act on one ends with its ref.
    requests.dropAll(({ kind }) => kind === 'action');
    bridge.agents = [];
    viewChanged.emit();
  });
  tell();
  bridge.connected.emit(connection);
}
