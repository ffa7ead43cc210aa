import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { beforeAll, expect, test } from 'vitest';
import { LIMITS } from '../../actions/limits.ts';
import { clientOf, type LocalAgent } from '../link/local-daemon.ts';
import { StandIn } from '../link/stand-in.ts';
import { Postern } from '../support/index.ts';

const postern = new Postern();
let client: LocalAgent;
let own: URL;

beforeAll(async () => {
  own = new URL((await postern.proof()).page);
  client = await clientOf(postern.stateFolder);
});

const newProof = async (port?: number) => (await client.remote.request('proof', { port })).proof;

/** `fetch` would not let a test choose Host. */
async function send(method: string, path: string, headers: object, body?: string) {
  const sent = request(new URL(path, own), { method, headers: { ...headers } }).end(body);
  const [response] = (await once(sent, 'response')) as [IncomingMessage];
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

const redeem = (proof: string, headers: object = { origin: own.origin }) =>
  send('POST', '/pair', headers, JSON.stringify({ proof }));

test('a proof works once, uncached, and only while it is the newest', async () => {
  const [superseded, proof] = [await newProof(), await newProof()];
  expect((await redeem(superseded)).status).toBe(401);
  const answers = await Promise.all([redeem(proof), redeem(proof)]);
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 401]);
  const granted = answers.find(({ status }) => status === 200);
  expect(granted?.headers['cache-control']).toBe('no-store');
  const issued = JSON.parse(granted?.body ?? '');
  expect(issued).toEqual({ url: own.origin, code: expect.any(String) });
  expect((await new StandIn(issued).connect()).id).toBe(1);
});

test('a foreign Host or Origin, or a bad body, gets nothing and does not use the proof up', async () => {
  const proof = await newProof();
  for (const host of [`evil.example:${own.port}`, `localhost:${own.port}`, '127.0.0.1:1', '127.0.0.1']) {
    for (const origin of [own.origin, `http://${host}`])
      expect((await redeem(proof, { host, origin })).status, host).toBe(403);
    expect((await send('GET', '/', { host })).status, host).toBe(403);
  }
  for (const origin of ['https://evil.example', 'null', 'http://127.0.0.1:1', `${own.origin}.evil.example`]) {
    expect((await redeem(proof, { origin })).status, origin).toBe(403);
  }
  expect((await redeem(proof, {})).status).toBe(403);
  for (const body of [
    '',
    '{',
    '[]',
    '{"proof":1}',
    JSON.stringify({ proof, more: 1 }),
    JSON.stringify({ proof: proof + ' '.repeat(2000) }),
  ]) {
    expect((await send('POST', '/pair', { origin: own.origin }, body)).status, body).toBe(400);
  }
  expect((await redeem(proof)).status).toBe(200);
});

test('no GET discloses a secret, and no answer lets another origin read or frame it', async () => {
  const proof = await newProof();
  const origin = 'https://evil.example';
  for (const [method, path] of [
    ['GET', '/'],
    ['GET', `/pair?proof=${proof}`],
    ['GET', '/channel'],
    ['OPTIONS', '/pair'],
  ] as const) {
    const { body, headers } = await send(method, path, { origin });
    expect(body).not.toContain(proof);
    expect(body).not.toMatch(/[\w-]{86}/);
    expect(headers).not.toHaveProperty('access-control-allow-origin');
    expect(headers['x-frame-options']).toBe('DENY');
  }
  expect((await redeem(proof)).status).toBe(200);
});

test('another port is accepted only while a proof that was made for it lives', async () => {
  const forwarded = { host: '127.0.0.1:4100', origin: 'http://127.0.0.1:4100' };
  expect(JSON.parse((await redeem(await newProof(4100), forwarded)).body).url).toBe(forwarded.origin);
  expect((await redeem(await newProof(), forwarded)).status).toBe(403);
});

test("wrong guesses are rate-limited, and cannot kill the owner's proof", async () => {
  const proof = await newProof();
  for (let guess = 0; guess < LIMITS.wrongProofs; guess++) await redeem(`guess ${guess}`);
  expect((await redeem('one more')).status).toBe(429);
  expect((await redeem(proof)).status).toBe(200);
});
