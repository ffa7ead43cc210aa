// The bridge and the MCP server run all day, mostly idle, while V8's defaults suit a busy server: 32 MB for young
// objects.
import { setFlagsFromString } from 'node:v8';

/** Stops the young generation from growing. The sooner it is called, the smaller that stays. */
export function keepSmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
}
