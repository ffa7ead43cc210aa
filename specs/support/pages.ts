import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { type AddressInfo, connect } from 'node:net';
import { extname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { defer } from './cleanup.ts';

const CONTENT_TYPES: Record<string, string> = { '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };

/** Records travel one after another, so that they arrive in order. */
const RECORDER = `{
  let last = Promise.resolve();
  window.record = (value) => {
    const body = JSON.stringify(value);
    last = last.then(() => fetch('/record', { method: 'POST', body, keepalive: body.length < 8000 })).catch(() => {});
  };
}`;

export interface Certificate {
  cert: string;
  key: string;
}

interface ReceivedRequest {
  method: string;
  /** With its query. */
  path: string;
  headers: IncomingMessage['headers'];
  body: string;
}

/** A page's text, or a function that gives it. One that gives nothing answers through `response`, or never. */
export type Route = string | ((request: ReceivedRequest, response: ServerResponse) => unknown);

export interface PageServer {
  /** With no slash at the end. */
  origin: string;
  port: number;
  server: Server;
  /** By path. Add to it at any time. */
  routes: Record<string, Route>;
  /** What pages passed to `record(value)`, which `<script src="/record.js"></script>` gives them. */
  records: unknown[];
  /** Every other request, in order. */
  requests: ReceivedRequest[];
  /** Serves `html` at a new path, with `record` at hand, and gives its URL. */
  page(html: string): string;
  close(): Promise<void>;
}

/** A self-signed certificate for stand-in hosts: give it to `servePages`, and its `cert` to the browser. */
export async function makeCertificate(...hosts: string[]): Promise<Certificate> {
  const { generate } = await import('selfsigned');
  const altNames = hosts.map((value) => ({ type: 2 as const, value }));
  const pems = await generate([{ name: 'commonName', value: hosts[0] ?? 'localhost' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [{ name: 'subjectAltName', altNames }],
  });
  return { cert: pems.cert, key: pems.private };
}

/** Listens on a free loopback port until `close` or `cleanUp`. */
export async function listen(server: Server): Promise<{ port: number; close(): Promise<void> }> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = defer(() => server.close().closeAllConnections());
  return { port: (server.address() as AddressInfo).port, close };
}

export async function freePort(): Promise<number> {
  const { port, close } = await listen(createServer());
  await close();
  return port;
}

export async function isListening(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(() => true)
    .catch(() => false)
    .finally(() => socket.destroy());
}

/** A small site that remembers what it received. With a certificate it speaks HTTPS, for a stand-in host. */
export async function servePages(routes: Record<string, Route> = {}, certificate?: Certificate): Promise<PageServer> {
  const records: unknown[] = [];
  const requests: ReceivedRequest[] = [];

  async function answer(incoming: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const { method = 'GET', url: path = '/', headers } = incoming;
    const request = { method, path, headers, body: String(await buffer(incoming)) };
    const [pathname = ''] = path.split('?');
    response.setHeader('content-type', `${CONTENT_TYPES[extname(pathname)] ?? 'text/html'}; charset=utf-8`);
    if (pathname === '/record.js') return RECORDER;
    if (pathname === '/favicon.ico') return '';
    if (pathname === '/record') return String(records.push(JSON.parse(request.body)));
    requests.push(request);
    const route = routes[pathname];
    if (route === undefined) response.statusCode = 404;
    return typeof route === 'function' ? route(request, response) : (route ?? 'Not found');
  }
  function handle(incoming: IncomingMessage, response: ServerResponse): void {
    answer(incoming, response).then(
      (text) => typeof text === 'string' && response.end(text),
      () => response.destroy(),
    );
  }

  const server = certificate ? createSecureServer(certificate, handle) : createServer(handle);
  const { port, close } = await listen(server);
  const origin = `${certificate ? 'https' : 'http'}://127.0.0.1:${port}`;
  let pages = 0;
  function page(html: string): string {
    const path = `/page-${++pages}`;
    routes[path] = `<!doctype html><script src="/record.js"></script>${html}`;
    return origin + path;
  }
  return { origin, port, server, routes, records, requests, page, close };
}
