import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { type WebSocket, WebSocketServer } from 'ws';
import { until } from '../../cli/browser/until.ts';
import { defer } from '../support/cleanup.ts';
import { listen } from '../support/pages.ts';
import type { Case } from './case.ts';

/** A socket and not `fetch`, which an action would wait for. */
const RECORDER = `{
  const socket = new WebSocket(origin.replace('http', 'ws') + location.pathname);
  const opened = new Promise((resolve) => { socket.onopen = resolve; });
  const tell = (message) => void opened.then(() => socket.send(JSON.stringify(message)));
  window.record = (record) => tell({ record: String(record) });
  socket.onmessage = ({ data }) => { if (data === 'change') window.change(); tell({ done: data }); };
  if (window === top) tell({ isTop: true });
}`;

interface Visit {
  url: string;
  records: string[];
  /** Returns once the page has done it. `flush` does nothing, but all earlier records have then arrived. */
  ask(what: 'change' | 'flush'): Promise<void>;
}

export interface CaseServer {
  origin: string;
  /** The same server as another site, which a page names as `OTHER_SITE`. */
  otherSite: string;
  visit(testCase: Case): Visit;
}

interface Served {
  html: string;
  records: string[];
  done: string[];
  top?: WebSocket;
}

export async function serveCases(): Promise<CaseServer> {
  const visits: Served[] = [];
  const visitAt = (path = ''): Served | undefined => visits[Number(path.split('/')[1])];
  const server = createServer(({ url }, response) => {
    const isScript = url === '/record.js';
    response.setHeader('content-type', `text/${isScript ? 'javascript' : 'html'}; charset=utf-8`);
    response.end(isScript ? RECORDER : (visitAt(url)?.html ?? '<p>Nothing here'));
  });
  const sockets = new WebSocketServer({ server }).on('connection', (socket, { url }) => {
    const served = visitAt(url);
    socket.on('error', () => undefined);
    socket.on('message', (raw) => {
      const { record, done, isTop } = JSON.parse(String(raw));
      if (served && isTop) served.top = socket;
      if (done) served?.done.push(done);
      if (record !== undefined) served?.records.push(record);
    });
  });
  const { port } = await listen(server);
  defer(() => sockets.clients.forEach((socket) => void socket.terminate()));
  const [origin, otherSite] = [`http://127.0.0.1:${port}`, `http://localhost:${port}`];

  function visit({ page, html }: Case): Visit {
    const source = page
      ? readFileSync(new URL(`pages/${page}`, import.meta.url), 'utf8')
      : `<!doctype html><script src="/record.js"></script><body>${html}`;
    const served: Served = { html: source.replaceAll('OTHER_SITE', otherSite), records: [], done: [] };
    const url = `${origin}/${visits.push(served) - 1}/page`;
    async function ask(what: string): Promise<void> {
      const socket = await until(() => served.top?.readyState === 1 && served.top, 'the page to connect');
      socket.send(what);
      await until(() => served.done.includes(what), `the page's ${what}`);
      served.done = [];
    }
    return { url, records: served.records, ask };
  }
  return { origin, otherSite, visit };
}
