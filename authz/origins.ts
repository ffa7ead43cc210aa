// Which origins can be allowed, opened or sent at all.
import { PosternError } from '../actions/errors.ts';

const LOOPBACK_HOSTS = new Set(['127.0.0.1', 'localhost', '[::1]']);

function parse(address: string): URL | undefined {
  return URL.canParse(address) ? new URL(address) : undefined;
}

export function isLoopback(origin: string): boolean {
  return LOOPBACK_HOSTS.has(parse(origin)?.hostname ?? '');
}

/** All that may be told of an address that is not allowed: its origin, or its scheme where it is no website. */
export function originOf(address: string): string {
  const url = parse(address);
  if (!url) return 'about:';
  return url.protocol === 'https:' || url.protocol === 'http:' ? url.origin : url.protocol;
}

/** Chrome's parser escapes the star, and Node's does not. */
export function hasWildcard(origin: string): boolean {
  return /\*|%2a/i.test(origin);
}

/** Whether the owner could allow this origin at all: HTTPS, or HTTP on loopback, and never the bridge's own page. */
export function isAllowable(origin: string, bridgeOrigins: readonly string[]): boolean {
  const url = parse(origin);
  if (url?.origin !== origin || hasWildcard(origin)) return false;
  if (!isLoopback(origin)) return url.protocol === 'https:';
  return url.protocol.startsWith('http') && !bridgeOrigins.some((bridge) => parse(bridge)?.port === url.port);
}

/** The owner may send a page of plain HTTP too. The bridge's own page, with its pairing code, never leaves. */
export function isSendable(origin: string, bridgeOrigins: readonly string[]): boolean {
  return (origin.startsWith('http:') && !isLoopback(origin)) || isAllowable(origin, bridgeOrigins);
}

/** An address that an agent asked for. Throws unless its origin is one that the owner could allow. */
export function parseDestination(address: string, bridgeOrigins: readonly string[]): URL {
  const url = parse(address.trim());
  if (!url) {
    throw new PosternError('invalid_request', 'url: expected a whole address.', {
      next: 'Give one that starts with https://.',
    });
  }
  if (url.username || url.password) {
    throw new PosternError('site_not_allowed', 'An address with a user name or password in it is never opened.', {
      next: 'Leave them out, and call `handoff` if the owner must sign in.',
    });
  }
  const origin = originOf(url.href);
  if (!isAllowable(origin, bridgeOrigins)) {
    throw new PosternError('site_not_allowed', `${origin} can never be opened through Postern.`, {
      next: "Use an HTTPS site, or an HTTP site on loopback other than Postern's own page.",
    });
  }
  return url;
}
