import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import type { WebSocket } from 'ws';
import { pdfOf } from '../support/files.ts';

export interface CommonOptions {
  language: 'en' | 'de';
  /** One of the stand-in's hooks, which its pages then lack. They work as before for a person. */
  without?: string;
  uploads: 'finish' | 'hang';
}

export interface StoredFile {
  name: string;
  size: number;
  sha256: string;
}

// biome-ignore lint/suspicious/noExplicitAny: a table of functions with differing parameters.
type Calls = Record<string, (...args: any[]) => unknown>;
type Remote<Table extends Calls> = {
  [Name in keyof Table]: (...args: Parameters<Table[Name]>) => Promise<Awaited<ReturnType<Table[Name]>>>;
};

/** One open page. Everything that it tells the server travels in order on this socket. */
class PageLink {
  /** A native dialog is open, so the page cannot answer. */
  blocked = false;
  private serial = 0;
  private readonly waiting = new Map<number, (answer: { result?: unknown; error?: string }) => void>();

  constructor(
    private readonly socket: WebSocket,
    calls: Calls,
  ) {
    socket.on('error', () => socket.terminate());
    socket.on('close', () => this.giveUp('the page closed'));
    socket.on('message', async (data) => {
      const { id, name, args, ...answer } = JSON.parse(String(data));
      if (!name) return this.waiting.get(id)?.(answer);
      if (name !== 'blocked') return socket.send(JSON.stringify({ id, result: await calls[name]?.(...args) }));
      this.blocked = args[0];
      if (this.blocked) this.giveUp('a dialog blocks the page');
    });
  }

  ask(name: string, args: unknown[]): Promise<unknown> {
    if (this.socket.readyState !== this.socket.OPEN) return Promise.reject(new Error('the page closed'));
    const id = ++this.serial;
    this.socket.send(JSON.stringify({ id, name, args }));
    return new Promise((resolve, reject) => {
      this.waiting.set(id, ({ result, error }) => (error ? reject(new Error(error)) : resolve(result)));
    });
  }

  private giveUp(error: string): void {
    for (const answer of this.waiting.values()) answer({ error });
  }
}

/** What the Gmail and Slack stand-ins share: serving the page, counting what left, and a hand inside the page. */
export abstract class StandIn<Options extends CommonOptions, Sent, PageCalls extends Calls> {
  abstract readonly host: string;
  /** Where the signed-in app starts. */
  abstract readonly url: string;
  protected abstract readonly folder: URL;
  protected abstract readonly calls: Calls;
  protected readonly headers: Record<string, string> = {};
  protected readonly libraries: Record<string, string> = {};
  protected options!: Options;
  protected outbox: Sent[] = [];
  private readonly files = new Map<string, string>();
  private links: PageLink[] = [];
  private replayed?: string;
  private readonly joined: (() => void)[] = [];

  /** Forgets what was sent and starts afresh. Options hold for pages that load from now on. */
  abstract reset(options?: Partial<Options>): void;
  /** What a page needs to draw itself. */
  protected abstract state(): unknown;

  /** Works the page that loaded last, as its owner or its own scripts could. */
  get page(): Remote<PageCalls> {
    return this.pageAt(-1);
  }

  /** The same for any page that is still open, counted in the order of loading since `reset`. */
  pageAt(index: number): Remote<PageCalls> {
    return new Proxy({} as Remote<PageCalls>, {
      get:
        (_, name: string) =>
        async (...args: unknown[]) => {
          while (!this.links.at(index)) await new Promise<void>((resolve) => this.joined.push(resolve));
          return this.links.at(index)?.ask(name, args);
        },
    });
  }

  /** All that left, by any route. It first hears from every open page, so an empty list means that nothing did. */
  async sent(): Promise<Sent[]> {
    await Promise.allSettled(this.links.filter((link) => !link.blocked).map((link) => link.ask('flush', [])));
    return [...this.outbox];
  }

  /** Serves a file of `postern site check --capture` in place of the app, until `reset`. */
  replay(capture: string): void {
    this.replayed = capture;
  }

  async build(): Promise<void> {
    const entry = fileURLToPath(new URL('page/main.ts', this.folder));
    const { outputFiles } = await build({ entryPoints: [entry], bundle: true, write: false, format: 'esm' });
    this.files.set('/app.js', outputFiles[0]?.text ?? '');
    this.files.set('/app.css', await readFile(new URL('page/style.css', import.meta.url), 'utf8'));
    for (const [path, file] of Object.entries(this.libraries)) this.files.set(path, await readFile(file, 'utf8'));
    this.reset();
  }

  serve({ url = '/' }: IncomingMessage, response: ServerResponse): void {
    const name = /^\/(?:mail\/.*view=att&name=|files-pri\/)(.+)/.exec(url)?.[1];
    if (name) {
      const headers = { 'content-type': 'application/pdf', 'content-disposition': `attachment; filename=${name}` };
      return void response.writeHead(200, headers).end(pdfOf([[`This is ${name}`]]));
    }
    const file = this.files.get(url);
    const [type, body] = file
      ? [url.endsWith('.js') ? 'javascript' : 'css', file]
      : ['html', this.replayed ?? this.html()];
    if (url === '/') response.writeHead(302, { location: this.url }).end();
    else response.writeHead(200, { 'content-type': `text/${type}; charset=utf-8`, ...this.headers }).end(body);
  }

  adopt(socket: WebSocket): void {
    const link = new PageLink(socket, { ...this.calls, upload: (name, base64) => this.upload(name, base64) });
    this.links.push(link);
    socket.on('close', () => {
      this.links = this.links.filter((other) => other !== link);
    });
    for (const resolve of this.joined.splice(0)) resolve();
  }

  protected begin(options: Options): void {
    this.options = options;
    this.outbox = [];
    this.replayed = undefined;
    this.links = [];
  }

  private html(): string {
    const boot = JSON.stringify({ options: this.options, state: this.state() }).replaceAll('<', '\\u003c');
    const libraries = Object.keys(this.libraries).map((path) => `<script src="${path}"></script>`);
    return `<!doctype html><html lang="${this.options.language}"><head><link rel="stylesheet" href="/app.css">
<script type="application/json" id="boot">${boot}</script>${libraries.join('')}
<script type="module" src="/app.js"></script></head><body></body></html>`;
  }

  private upload(name: string, base64: string): Promise<StoredFile> {
    const bytes = Buffer.from(base64, 'base64');
    const file = { name, size: bytes.length, sha256: createHash('sha256').update(bytes).digest('hex') };
    return this.options.uploads === 'hang' ? new Promise(() => {}) : lag(file);
  }
}

/** A server is never instant, so the page's in-between states can be seen. Timers in a background tab are too coarse. */
export function lag<Value>(value: Value): Promise<Value> {
  return new Promise((resolve) => setTimeout(resolve, 60, value));
}
