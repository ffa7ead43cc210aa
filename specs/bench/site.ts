// The pages that are raced on, and the server's own record of what happened in them.
// Pages report over a WebSocket, because a fetch would set off the tools' waiting for the network.
import { EventEmitter, once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { WebSocketServer } from 'ws';
import { listen } from '../support/pages.ts';

interface Happening {
  type: string;
  /** When the server heard of it, on the `performance.now()` clock. */
  at: number;
  [detail: string]: unknown;
}

/** One load of a page. */
interface Visit {
  url: string;
  /** Throws unless the server has recorded this, or does soon. */
  confirm(type: string, test?: (happening: Happening) => boolean): Promise<Happening>;
}

export interface Site {
  origin: string;
  visit(page: PageName): Visit;
}

const WORDS = 'invoice meeting draft travel budget review launch notes order update report lunch'.split(' ');
const CONFIRM_MS = 10_000;

const times = (count: number, make: (n: number) => string): string =>
  Array.from({ length: count }, (_, n) => make(n + 1)).join('');
const words = (seed: number, count: number): string =>
  times(count, (n) => `${WORDS[(seed * 7 + n * n * (1 + (seed % 5))) % WORDS.length]} `).trim();

const SHELL = `<!doctype html><meta charset=utf-8><title>race</title><link rel=icon href="data:,"><script>
const ws = new WebSocket('ws://' + location.host + '/' + location.search), up = new Promise((r) => ws.onopen = r);
const rec = (type, data) => void up.then(() => ws.send(JSON.stringify({ type, ...data })));
addEventListener('input', (e) => rec('input', { id: e.target.id }));
addEventListener('load', () => rec('load'));
</script>`;

/** A row is ten elements, with three controls and three pieces of text. */
function inbox(rows: number): string {
  const row = (n: number): string => `<li><div><input type=checkbox aria-label="Select ${n}"></div>
<span>Sender ${n % 97}</span><div><a href="#m${n}">${words(n, 3)} ${n}</a><span>${words(n + 1, 8)}</span></div>
<time>Mar ${1 + (n % 28)}</time><button aria-label="Archive ${n}"><i></i></button></li>`;
  return `<style>li{display:flex;gap:8px;white-space:nowrap}</style><h1>Inbox</h1><button onclick="rec('click')">Refresh</button>
<ul onclick="rec('row', { name: event.target.closest('button')?.ariaLabel })">${times(rows, row)}</ul>`;
}

const PAGES = {
  form: `<h1>Application</h1><form id=f>${times(20, (n) => `<div><label>Field ${n} <input id=f${n} name=f${n}></label></div>`)}
<button type=button onclick="rec('click')">Ping</button> <button>Submit</button></form><h2 id=out></h2><script>
f.onsubmit = async (e) => { e.preventDefault(); rec('pressed', { when: Date.now() });
  const response = await fetch('/submit' + location.search, { method: 'POST', body: new URLSearchParams(new FormData(f)) });
  out.textContent = await response.text(); f.remove() }</script>`,
  inbox5k: inbox(500),
  inbox50k: inbox(5000),
  parts: `<h1>Parts</h1>${times(40, (n) => `<script src=/part?${n}></script>`)}
<script>${times(10, (n) => `fetch('/part?data=${n}');`)}</script>`,
  upload: `<input type=file aria-label=File onchange="files[0].arrayBuffer().then(({ byteLength }) => rec('file', { byteLength }))">`,
};

type PageName = keyof typeof PAGES;

export async function serveSite(): Promise<Site> {
  const records = new Map<string, Happening[]>();
  const news = new EventEmitter().setMaxListeners(0);
  const addressOf = (request: IncomingMessage): URL => new URL(request.url ?? '/', 'http://127.0.0.1');
  function note(request: IncomingMessage, happening: { type: string; fields?: object }): void {
    records.get(addressOf(request).search)?.push({ ...happening, at: performance.now() });
    news.emit('news');
  }

  const server = createServer(async (request, response) => {
    const name = addressOf(request).pathname.slice(1);
    if (name === 'part') return void response.end();
    if (name === 'submit')
      note(request, { type: 'submit', fields: Object.fromEntries(new URLSearchParams(await text(request))) });
    response.setHeader('content-type', 'text/html');
    response.end(name === 'submit' ? 'Application received' : SHELL + (PAGES[name as PageName] ?? ''));
  });
  new WebSocketServer({ server }).on('connection', (socket, request) => {
    socket.on('message', (message) => note(request, JSON.parse(String(message)))).on('error', () => undefined);
  });
  const origin = `http://127.0.0.1:${(await listen(server)).port}`;

  function visit(page: PageName): Visit {
    const query = `?run=${records.size + 1}`;
    const record: Happening[] = [];
    records.set(query, record);
    const confirm: Visit['confirm'] = async (type, test = () => true) => {
      const signal = AbortSignal.timeout(CONFIRM_MS);
      for (;;) {
        const found = record.find((happening) => happening.type === type && test(happening));
        if (found) return found;
        if (signal.aborted) throw new Error(`the server never recorded the ${type}`);
        await once(news, 'news', { signal }).catch(() => undefined);
      }
    };
    return { url: `${origin}/${page}${query}`, confirm };
  }
  return { origin, visit };
}
