import { setImmediate as settled } from 'node:timers/promises';
import { bytesToHex, hexToBytes } from '@noble/hashes/utils.js';
import { LIMITS } from '../../actions/limits.ts';
import { encodeMessage } from '../../bridge/channel/cbor.ts';
import type { Channel } from '../../bridge/channel/channel.ts';
import { keyPair } from '../../bridge/channel/handshake.ts';
import { answerCalls, dial, type Role } from '../../bridge/channel/opening.ts';
import { formatCode } from '../../bridge/channel/pairing-code.ts';
import { wirePair } from './memory-wire.ts';

export interface Given {
  role: Role;
  secrets: Record<'initiator' | 'initiator_ephemeral' | 'bridge' | 'bridge_ephemeral', string> & { psk?: string };
  request: object;
  answer: object;
}

/** Every byte that the real channel puts on the wire for one request and its answer. */
export async function transcriptOf({ role, secrets, request, answer }: Given): Promise<object> {
  const keys = (name: keyof Given['secrets']) => keyPair(hexToBytes(secrets[name] as string));
  const psk = secrets.psk === undefined ? undefined : hexToBytes(secrets.psk);
  const bridgeKey = keys('bridge').public;
  const [near, far] = wirePair();
  function serve(channel: Channel): void {
    channel.onMessage = () => channel.send(answer);
  }
  answerCalls(far, {
    own: keys('bridge'),
    ephemeral: keys('bridge_ephemeral'),
    limits: LIMITS,
    admit: () => ({ psk, serve }),
  });
  const dialing = { role, psk, bridgeKey, own: keys('initiator'), ephemeral: keys('initiator_ephemeral') };
  (await dial(near, { ...dialing, limits: LIMITS, signal: new AbortController().signal })).send(request);
  await settled();
  return {
    bridge_public: bytesToHex(bridgeKey),
    ...(psk && { code: formatCode({ bridgeKey, psk }) }),
    request_cbor: bytesToHex(encodeMessage(request, LIMITS)),
    answer_cbor: bytesToHex(encodeMessage(answer, LIMITS)),
    frames: [near.sent[0], far.sent[0], near.sent[1], far.sent[1]].map((frame) => bytesToHex(frame as Uint8Array)),
  };
}
