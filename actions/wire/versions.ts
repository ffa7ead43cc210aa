import { PosternError } from '../errors.ts';

/** Compares the numbers of two releases, such as `0.10.0` and `0.9.3`. */
export function isNewer(version: string, than: string): boolean {
  const release = (text: string): string => text.replace(/[-+].*/, '');
  return release(version).localeCompare(release(than), 'en', { numeric: true }) > 0;
}

const UPDATES = {
  extension: 'Ask the owner to run `postern setup` and restart the browser, which reloads the extension.',
  bridge: 'Ask the owner to update Postern and run `postern stop`.',
  client: 'Ask the owner to update Postern and restart this assistant.',
};

/** Throws, naming the side to update, unless the bridge and the other side speak one version of an action. */
export function checkSpoken(action: string, bridge: number, side: 'extension' | 'client', theirs = 0): void {
  if (theirs === bridge) return;
  const [older, newer] = theirs < bridge ? ([side, 'bridge'] as const) : (['bridge', side] as const);
  throw new PosternError('invalid_request', `The ${older} is older than the ${newer}, and they differ on ${action}.`, {
    next: UPDATES[older],
  });
}
