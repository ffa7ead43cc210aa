import { once } from 'node:events';
import { WebSocket } from 'ws';
import { defer } from '../support/cleanup.ts';
import type { Contender } from './contender.ts';
import { plainBrowser } from './peers.ts';

const COMMAND_MS = 120_000;

/** Runs in the page. */
const UNTIL = `async (probe) => { for (;;) { const found = probe(); if (found) return found; await new Promise((go) => setTimeout(go, 4)); } }`;

/** The floor: no MCP, no checks and no looking. It knows each control's selector, and waits only until that is there. */
export async function bareCdp(headed: boolean): Promise<Contender> {
  const { browser, port } = await plainBrowser(headed);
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

  /** Goes on in the next document, if this one is left. */
  async function until<Value>(probe: string): Promise<Value> {
    for (const limit = performance.now() + COMMAND_MS; performance.now() < limit; ) {
      const call = { expression: `(${UNTIL})(() => { ${probe} })`, awaitPromise: true, returnByValue: true };
      const { result } = await send<{ result?: { value?: Value } }>('Runtime.evaluate', call).catch(() => ({
        result: undefined,
      }));
      if (result?.value) return result.value;
    }
    throw new Error(`never true: ${probe}`);
  }
  const withElement = <Value>(selector: string, then: string): Promise<Value> =>
    until(`const it = document.querySelector(${JSON.stringify(selector)}); if (!it || it.disabled) return; ${then}`);
  async function click(selector: string): Promise<string> {
    const point = await withElement<object>(
      selector,
      'it.scrollIntoViewIfNeeded(); const { x, y, width, height } = it.getBoundingClientRect(); return width && { x: x + width / 2, y: y + height / 2 };',
    );
    const at = { ...point, button: 'left', clickCount: 1 };
    await Promise.all(
      ['mousePressed', 'mouseReleased'].map((type) => send('Input.dispatchMouseEvent', { type, ...at })),
    );
    return '';
  }

  return {
    browser,
    open: (url) => Promise.all([next('Page.loadEventFired'), send('Page.navigate', { url })]).then(() => ''),
    snapshot: async () => '',
    awaitWords: (words) =>
      until(
        `return [window, ...Array.from(window)].some(({ document }) => document.body?.textContent.includes(${JSON.stringify(words)}));`,
      ),
    refOf: (_text, { selector }) => selector,
    click,
    async fillThen(fields, { ref }) {
      for (const [selector, text] of fields) {
        await withElement(selector, 'it.focus(); return true;');
        await send('Input.insertText', { text });
      }
      if (ref) return click(ref);
      const enter = { key: 'Enter', code: 'Enter', windowsVirtualKeyCode: 13, text: '\r' };
      await Promise.all(['keyDown', 'keyUp'].map((type) => send('Input.dispatchKeyEvent', { type, ...enter })));
      return '';
    },
    pids: () => [],
  };
}
