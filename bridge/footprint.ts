// The bridge and the MCP server run all day, mostly idle, while V8's defaults suit a busy server: 32 MB for young
// objects, and room for the garbage of several large snapshots.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import type { WebSocket } from 'ws';
import { FRAME_BYTES } from './channel/frames.ts';

/** A megabyte. */
const LARGE_FRAMES = 16;

let collect: (() => void) | undefined;

/** Stops the young generation from growing. The sooner it is called, the smaller that stays. */
export function keepSmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
}

function collectNow(): void {
  if (!collect) setFlagsFromString('--expose-gc');
  collect ??= runInNewContext('gc') as () => void;
  collect();
}

export function collectAfterLargeMessages(socket: WebSocket): void {
  let fullFrames = 0;
  socket.on('message', (frame: Buffer) => {
    if (frame.length === FRAME_BYTES) fullFrames++;
    else if (fullFrames >= LARGE_FRAMES) {
      fullFrames = 0;
      // The message is passed on in this turn. Collecting while the next process reads it holds up no later call.
      setImmediate(() => setTimeout(collectNow).unref());
    }
  });
}
