import type { StoredFile } from '../stand-in.ts';

const socket = new WebSocket(`wss://${location.host}/`);
const early: string[] = [];
const waiting = new Map<number, (result: never) => void>();
let served: Record<string, (...args: never[]) => unknown> = {};
let serial = 0;

function post(message: object): void {
  if (socket.readyState === WebSocket.CONNECTING) early.push(JSON.stringify(message));
  else socket.send(JSON.stringify(message));
}

socket.onopen = () => {
  for (const message of early.splice(0)) socket.send(message);
};

// A page in the back/forward cache answers nothing, and one that came back without its socket would count nothing.
addEventListener('pagehide', () => socket.close());
addEventListener('pageshow', ({ persisted }) => persisted && location.reload());

socket.onmessage = async ({ data }) => {
  const { id, name, args, result } = JSON.parse(data);
  if (!name) return waiting.get(id)?.(result as never);
  try {
    post({ id, result: await served[name](...(args as never[])) });
  } catch (error) {
    post({ id, error: `${name}: ${error}` });
  }
};

export function server<Result = void>(name: string, ...args: unknown[]): Promise<Result> {
  const id = ++serial;
  post({ id, name, args });
  return new Promise((resolve) => waiting.set(id, resolve));
}

/** Offers these functions to the test. */
export function serve(calls: typeof served): void {
  served = { ...calls, flush() {} };
}

export function confirmNatively(question: string): boolean {
  post({ name: 'blocked', args: [true] });
  const answer = confirm(question);
  post({ name: 'blocked', args: [false] });
  return answer;
}

export async function upload(file: File): Promise<StoredFile> {
  const reader = new FileReader();
  reader.readAsDataURL(file);
  await new Promise((resolve) => reader.addEventListener('load', resolve));
  return server('upload', file.name, String(reader.result).split('base64,')[1] ?? '');
}
