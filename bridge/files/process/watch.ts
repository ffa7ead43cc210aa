// A thread that ends the process at its caps. A parser's own thread may never yield, and V8's cap counts no buffers.
import { writeSync } from 'node:fs';
import { parentPort } from 'node:worker_threads';
import { LIMITS } from '../../../actions/limits.ts';

const LOOK_EVERY_MS = 20;

function end(need: string): void {
  try {
    writeSync(1, JSON.stringify({ error: 'too_large', message: `Reading the file takes more than ${need}.` }));
  } finally {
    process.kill(process.pid, 'SIGKILL');
  }
}

setInterval(() => {
  if (process.memoryUsage.rss() > LIMITS.parseBytes) end(`${LIMITS.parseBytes / 2 ** 20} MB of memory`);
  if (process.uptime() * 1000 > LIMITS.parseMs) end(`${LIMITS.parseMs / 1000} seconds`);
}, LOOK_EVERY_MS);
parentPort?.postMessage('watching');
