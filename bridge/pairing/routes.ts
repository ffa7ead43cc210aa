import { randomBytes } from 'node:crypto';
import type { IncomingMessage, RequestListener } from 'node:http';
import { getRequestListener, type HttpBindings } from '@hono/node-server';
import { Hono } from 'hono/tiny';
import * as z from 'zod';
import { LIMITS } from '../../actions/limits.ts';
import { formatCode } from '../channel/pairing-code.ts';
import page from './page.html';
import type { Proofs } from './proofs.ts';

interface Deps {
  port: number;
  proofs: Proofs;
  bridgeKey(): Uint8Array;
}

const HEADERS = {
  'Cache-Control': 'no-store',
  'Referrer-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
  'X-Frame-Options': 'DENY',
  'Cross-Origin-Opener-Policy': 'same-origin',
  Connection: 'close',
};

const REFUSALS = {
  wrong: [401, 'That proof is wrong, used or expired. Run `postern pair` for a new one.'],
  too_many: [429, 'Too many wrong proofs. Run `postern pair`, and paste the new one exactly.'],
} as const;

const bodySchema = z.strictObject({ proof: z.string() });

/** Returns undefined unless the body is small and is exactly `{"proof": "…"}`. */
async function proofIn(request: IncomingMessage): Promise<string | undefined> {
  let text = '';
  try {
    for await (const chunk of request.setEncoding('utf8').iterator({ destroyOnReturn: false })) {
      text += chunk;
      if (text.length > LIMITS.pairBodyBytes) return undefined;
    }
    return bodySchema.parse(JSON.parse(text)).proof;
  } catch {
    return undefined;
  }
}

/** All that the port serves over plain HTTP: the pairing page, and its one request. */
export function pairingRoutes({ port, proofs, bridgeKey }: Deps): RequestListener {
  const app = new Hono<{ Bindings: HttpBindings }>();

  // A name that resolves to loopback (DNS rebinding) shows in Host.
  app.use(async (c, next) => {
    for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
    const { host } = c.env.incoming.headers;
    if (host === `127.0.0.1:${port}` || host === `127.0.0.1:${proofs.forwardedPort(Date.now()) ?? port}`) return next();
    const message = 'Use the address that `postern pair` prints. Through SSH on another port, add `--port`.';
    return c.json({ error: 'foreign_host', message }, 403);
  });

  app.get('/', (c) => {
    const nonce = randomBytes(16).toString('base64');
    const own = `script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'; connect-src 'self'; img-src data:`;
    c.header(
      'Content-Security-Policy',
      `default-src 'none'; ${own}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'`,
    );
    return c.html(page.replaceAll('NONCE', nonce));
  });

  app.post('/pair', async (c) => {
    const { host, origin } = c.env.incoming.headers;
    const url = `http://${host}`;
    if (origin !== url) return c.json({ error: 'foreign_origin', message: "Use the bridge's own page." }, 403);
    const proof = await proofIn(c.env.incoming);
    if (proof === undefined) return c.json({ error: 'invalid_request', message: 'Send {"proof": "…"} as JSON.' }, 400);
    const redeemed = proofs.redeem(proof, Date.now());
    if ('psk' in redeemed) return c.json({ url, code: formatCode({ bridgeKey: bridgeKey(), psk: redeemed.psk }) });
    const [status, message] = REFUSALS[redeemed.refusal];
    if (status === 429) c.header('Retry-After', '60');
    return c.json({ error: redeemed.refusal, message }, status);
  });

  return getRequestListener(app.fetch);
}
