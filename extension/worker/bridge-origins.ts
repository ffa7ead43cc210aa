import { currentConnection, linkStatus } from './link/link.ts';

/** Where the bridge's own page is: as this browser dials it, and as the bridge knows itself. They differ over SSH. */
export function bridgeOrigins(): string[] {
  return [linkStatus().url, currentConnection()?.bridgeOrigin].filter((address) => address !== undefined);
}
