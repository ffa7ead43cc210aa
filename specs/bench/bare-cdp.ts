import { once } from 'node:events';
import { WebSocket } from 'ws';
import { defer } from '../support/cleanup.ts';
import { type Contender, refFinder } from './contender.ts';
import { plainBrowser } from './peers.ts';

interface AxNode {
  role?: { value: string };
  name?: { value: string };
  backendDOMNodeId?: number;
}

const COMMAND_MS = 120_000;

/** The floor for input: no MCP, no checks and no waiting. Its snapshots are Chromium's accessibility tree. */
export async function bareCdp(headed: boolean): Promise<Contender> {
  const { port } = await plainBrowser(headed);
  const created = await fetch(`http://127.0.0.1:${port}/json/new?about:blank`, { method: 'PUT' });
  const { webSocketDebuggerUrl } = (await created.json()) as { webSocketDebuggerUrl: string };
  const socket = new WebSocket(webSocketDebuggerUrl, { maxPayload: 0, perMessageDeflate: false });
  defer(() => socket.terminate());
  socket.on('message', (raw) => {
    const message = JSON.parse(String(raw));
    socket.emit(`cdp:${message.id ?? message.method}`, message);
  });
  await once(socket, 'open');

  let lastId = 0;
  const next = async (key: string | number) =>
    (await once(socket, `cdp:${key}`, { signal: AbortSignal.timeout(COMMAND_MS) }))[0];
  async function send<Result>(method: string, params?: object): Promise<Result> {
    socket.send(JSON.stringify({ id: ++lastId, method, params }));
    const { error, result } = await next(lastId);
    if (error) throw new Error(error.message);
    return result;
  }
  await send('Page.enable');

  return {
    open: (url) => Promise.all([next('Page.loadEventFired'), send('Page.navigate', { url })]).then(() => ''),
    async snapshot() {
      const { nodes } = await send<{ nodes: AxNode[] }>('Accessibility.getFullAXTree');
      const named = nodes.filter(({ name, backendDOMNodeId }) => name?.value && backendDOMNodeId);
      return named
        .map(({ role, name, backendDOMNodeId }) => `${role?.value} "${name?.value}" #${backendDOMNodeId}`)
        .join('\n');
    },
    refOf: refFinder(/#(\d+)$/),
    async click(ref) {
      const node = { backendNodeId: Number(ref) };
      await send('DOM.scrollIntoViewIfNeeded', node);
      const [left = 0, top = 0, , , right = 0, bottom = 0] =
        (await send<{ quads: number[][] }>('DOM.getContentQuads', node)).quads[0] ?? [];
      const at = { x: (left + right) / 2, y: (top + bottom) / 2, button: 'left', clickCount: 1 };
      await Promise.all(
        ['mousePressed', 'mouseReleased'].map((type) => send('Input.dispatchMouseEvent', { type, ...at })),
      );
      return '';
    },
    async fill(fields) {
      for (const [ref, text] of fields) {
        await send('DOM.focus', { backendNodeId: Number(ref) });
        await send('Input.insertText', { text });
      }
    },
    pids: () => [],
  };
}
