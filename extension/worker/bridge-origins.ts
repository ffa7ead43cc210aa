import { linkStatus } from './link/link.ts';

/** Where this browser would find the bridge's own page. */
export function bridgeOrigins(): string[] {
  const { url } = linkStatus();
  return url ? [url] : [];
}
