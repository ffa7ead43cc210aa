// What the apps share: a clean environment, and a proxy in front that notes each write.
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import type { Duplex } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import type { Browser } from '../../../cli/browser/browser.ts';
import { until } from '../../../cli/browser/until.ts';
import { defer, spawnTethered } from '../../support/cleanup.ts';
import { isListening, listen } from '../../support/pages.ts';

/** `scripts/apps.mjs` fills it. */
export const PROGRAMS = fileURLToPath(new URL('../programs', import.meta.url));
const START_MS = 120_000;

export interface Front {
  /** With no slash at the end. */
  origin: string;
  /** Every request but a GET, once it is answered. `path` has its query. */
  writes: { method: string; path: string; body: string; status?: number }[];
}

export interface App extends Front {
  /** A page on which the owner can allow the site. */
  home: string;
  signIn(browser: Browser): Promise<void>;
}

export function inCleanEnvironment(command: string[], env: Record<string, string>): string[] {
  const variables = Object.entries({ PATH: process.env.PATH, ...env }).map((entry) => entry.join('='));
  return ['env', '-i', ...variables, ...command];
}

/** Resolves, once the port answers, to the function that stops the server. */
export async function startServer(command: string[], home: string, port: number): Promise<() => Promise<unknown>> {
  const child = spawnTethered(inCleanEnvironment(command, { HOME: home }));
  await until(() => isListening(port), command.join(' '), START_MS);
  return () => {
    child.stdin?.end();
    return until(() => child.exitCode !== null, `${command[0]} to stop`);
  };
}

export async function serveFront(back: number): Promise<Front> {
  const writes: Front['writes'] = [];
  const server = createServer(async (incoming, response) => {
    const { method = 'GET', url: path = '/', headers } = incoming;
    const body = await buffer(incoming).catch(() => undefined);
    if (!body) return;
    const forward = request({ host: '127.0.0.1', port: back, method, path, headers, agent: false }, (answer) => {
      if (method !== 'GET') writes.push({ method, path, body: String(body), status: answer.statusCode });
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.rawHeaders));
    });
    forward.on('error', () => response.destroy()).end(body);
  });
  server.on('upgrade', ({ url, headers }, socket: Duplex) => {
    const other = connect(back, '127.0.0.1');
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    other.write(`GET ${url} HTTP/1.1\r\n${lines.join('')}\r\n`);
    const end = defer(() => [socket.destroy(), other.destroy()]);
    socket.on('error', end).pipe(other).on('error', end).pipe(socket);
  });
  return { origin: `http://127.0.0.1:${(await listen(server)).port}`, writes };
}

/** Signs in as the owner would: fills fields by their selectors, submits, and waits for `signedIn` to match. */
export async function signInAt(
  browser: Browser,
  url: string,
  values: Record<string, string>,
  signedIn: string,
): Promise<void> {
  await browser.send('Storage.clearCookies');
  const page = await browser.open(url);
  const submit = `(values) => {
    for (const [selector, value] of Object.entries(values)) document.querySelector(selector).value = value;
    document.querySelector(Object.keys(values)[0]).form.requestSubmit();
  }`;
  await page.eval(submit, values);
  await until(() => page.eval('(s) => !!document.querySelector(s)', signedIn).catch(() => false), 'the sign-in');
  await page.close();
}
