import { sha256 } from '@noble/hashes/sha2.js';
import { concatBytes, utf8ToBytes } from '@noble/hashes/utils.js';
import { type Channel, type ChannelOptions, openChannel } from './channel.ts';
import { initiate, type KeyPair, respond } from './handshake.ts';
import { CLOSE, type Wire } from './wire.ts';

const PROTOCOL_VERSION = 1;
export const CHANNEL_PATH = '/channel';

/** On the wire a role is its place here, counted from one. `pairing` is a browser's first connection. */
const ROLES = ['pairing', 'browser', 'agent'] as const;
export type Role = (typeof ROLES)[number];

const HEADER_BYTES = 2;

function prologueOf(header: Uint8Array): Uint8Array {
  return concatBytes(utf8ToBytes('postern'), header);
}

/** Tells the bridge which pairing code is meant, without giving it away. */
export function codeIdOf(psk: Uint8Array): Uint8Array {
  return sha256(concatBytes(utf8ToBytes('postern code id'), psk));
}

/** Why no channel came about. Nothing was done on either side. */
export class OpeningError extends Error {
  constructor(readonly kind: 'unreachable' | 'refused' | 'impostor' | 'bridge_older' | 'bridge_newer') {
    super(`The channel did not open: ${kind}.`);
  }
}

function explainClose(code: number, reason: string): OpeningError {
  if (code === CLOSE.version)
    return new OpeningError(Number(reason) > PROTOCOL_VERSION ? 'bridge_newer' : 'bridge_older');
  return new OpeningError(code === CLOSE.refused ? 'refused' : 'unreachable');
}

export interface DialOptions extends ChannelOptions {
  role: Role;
  own: KeyPair;
  bridgeKey: Uint8Array;
  /** For the role `pairing` alone. */
  psk?: Uint8Array;
  /** Gives up on the handshake. */
  signal: AbortSignal;
  /** Given only to reproduce a test vector. */
  ephemeral?: KeyPair;
}

/** The initiator's side. Rejects with an `OpeningError`. */
export function dial(wire: Wire, options: DialOptions): Promise<Channel> {
  const { role, bridgeKey, psk, signal } = options;
  const header = Uint8Array.of(PROTOCOL_VERSION, ROLES.indexOf(role) + 1);
  return new Promise((resolve, reject) => {
    const side = { ...options, prologue: prologueOf(header), responderKey: bridgeKey };
    const initiation = initiate(side, psk && codeIdOf(psk));
    function fail(error: OpeningError): void {
      signal.removeEventListener('abort', giveUp);
      wire.close(CLOSE.normal);
      reject(error);
    }
    const giveUp = (): void => fail(new OpeningError('unreachable'));
    if (signal.aborted) return giveUp();
    signal.addEventListener('abort', giveUp);
    wire.onClose = (code, reason) => fail(explainClose(code, reason));
    wire.onFrame = (answer) => {
      try {
        resolve(openChannel(wire, initiation.finish(answer).session, options));
        signal.removeEventListener('abort', giveUp);
      } catch {
        fail(new OpeningError('impostor'));
      }
    };
    wire.send(concatBytes(header, initiation.message));
  });
}

/** Who the first frame claims to be. Only the first message on the channel proves it. */
export interface Caller {
  role: Role;
  key: Uint8Array;
  /** Empty unless the role is `pairing`. */
  codeId: Uint8Array;
}

export interface AnswerOptions extends ChannelOptions {
  own: KeyPair;
  /** Returns undefined to refuse. It must change nothing, since a first frame can be replayed. */
  admit(caller: Caller): { psk?: Uint8Array; serve(channel: Channel): void } | undefined;
  /** Given only to reproduce a test vector. */
  ephemeral?: KeyPair;
}

/** The bridge's side. */
export function answerCalls(wire: Wire, options: AnswerOptions): void {
  wire.onFrame = (frame) => {
    const header = frame.subarray(0, HEADER_BYTES);
    const role = ROLES[(header[1] ?? 0) - 1];
    if (frame.length > 0 && header[0] !== PROTOCOL_VERSION) return wire.close(CLOSE.version, `${PROTOCOL_VERSION}`);
    if (!role) return wire.close(CLOSE.badFrame);
    try {
      const side = { ...options, prologue: prologueOf(header), usesPsk: role === 'pairing' };
      const approach = respond(side, frame.subarray(HEADER_BYTES));
      const admitted = options.admit({ role, key: approach.initiatorKey, codeId: approach.payload });
      if (!admitted) return wire.close(CLOSE.refused);
      const { message, session } = approach.answer(admitted.psk);
      wire.send(message);
      admitted.serve(openChannel(wire, session, options));
    } catch {
      wire.close(CLOSE.refused);
    }
  };
}
