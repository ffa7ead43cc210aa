import { LIMITS } from '../../actions/limits.ts';
import type { Channel, ChannelOptions } from '../../bridge/channel/channel.ts';
import { keyPair } from '../../bridge/channel/handshake.ts';
import { answerCalls, dial } from '../../bridge/channel/opening.ts';
import type { Wire } from '../../bridge/channel/wire.ts';

export interface MemoryWire extends Wire {
  /** Every frame that this end wrote. */
  sent: Uint8Array[];
  /** While set, frames stay in `sent` for the test to deliver, or not. */
  held: boolean;
  closedWith?: number;
}

export function wirePair(): [MemoryWire, MemoryWire] {
  const end = (other: () => MemoryWire): MemoryWire => ({
    sent: [],
    held: false,
    backlog: () => 0,
    onFrame() {},
    onClose() {},
    send(frame) {
      if (this.closedWith) return;
      this.sent.push(frame.slice());
      if (!this.held) queueMicrotask(() => other().onFrame(frame.slice()));
    },
    close(code, reason = '') {
      this.closedWith ??= code;
      this.onFrame = () => {};
      queueMicrotask(() => other().onClose(code, reason));
    },
  });
  const near: MemoryWire = end(() => far);
  const far: MemoryWire = end(() => near);
  return [near, far];
}

export interface End {
  wire: MemoryWire;
  channel: Channel;
  received: unknown[];
}

function endOf(wire: MemoryWire, channel: Channel): End {
  const received: unknown[] = [];
  channel.onMessage = (message) => received.push(message);
  wire.sent.length = 0;
  return { wire, channel, received };
}

const own = keyPair();
const bridge = keyPair();

/** The two ends of a real channel: the one that dialled, then the bridge's. */
export async function channelPair(
  near: Partial<ChannelOptions> = {},
  far: Partial<ChannelOptions> = {},
): Promise<[End, End]> {
  const [nearWire, farWire] = wirePair();
  const served = new Promise<Channel>((serve) => {
    answerCalls(farWire, { own: bridge, limits: LIMITS, ...far, admit: () => ({ serve }) });
  });
  const { signal } = new AbortController();
  const dialled = await dial(nearWire, {
    role: 'agent',
    own,
    bridgeKey: bridge.public,
    limits: LIMITS,
    signal,
    ...near,
  });
  return [endOf(nearWire, dialled), endOf(farWire, await served)];
}
