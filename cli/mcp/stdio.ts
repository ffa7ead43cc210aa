import type { Readable, Writable } from 'node:stream';
import {
  type JSONRPCMessage,
  ProtocolErrorCode,
  parseJSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/server';
import { PosternError } from '../../actions/errors.ts';
import { LIMITS } from '../../actions/limits.ts';
import { toolResult } from './tool-result.ts';

const NEWLINE = 0x0a;
/** Clients write a request's `id` before its `params` or after them, so it is near one end of the line. */
const EDGE_BYTES = 256;
const ID = /"id"\s*:\s*(\d+|"[^"\\]*")/;

/** The SDK gives every revision the newest one's code for a missing resource. Older ones define their own. */
function withLegacyCode(message: { error?: { code: number; data?: { uri?: string } } }): object {
  const { error } = message;
  if (error?.code !== ProtocolErrorCode.InvalidParams || error.data?.uri === undefined) return message;
  return { ...message, error: { ...error, code: ProtocolErrorCode.ResourceNotFound } };
}

/**
 * MCP's stdio transport. The SDK's own copies its whole buffer for each chunk, and closes for good at 10 MB,
 * so one inline attachment would be slow or would end the server.
 */
export class StdioTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Sees each message first, those that the SDK answers by itself too. */
  observe?: (message: JSONRPCMessage) => void;
  /** `modern` is revision 2026-07-28 and later. */
  era?: 'legacy' | 'modern';
  #chunks: Buffer[] = [];
  #lineBytes = 0;

  constructor(
    private readonly input: Readable,
    private readonly output: Writable,
  ) {}

  async start(): Promise<void> {
    this.input.on('data', (chunk: Buffer) => {
      let rest = chunk;
      for (let end = rest.indexOf(NEWLINE); end >= 0; end = rest.indexOf(NEWLINE)) {
        this.#keep(rest.subarray(0, end));
        this.#endLine();
        rest = rest.subarray(end + 1);
      }
      this.#keep(rest);
    });
    this.input.on('end', () => this.#endLine());
  }

  send(message: object): Promise<void> {
    const line = JSON.stringify(this.era === 'legacy' ? withLegacyCode(message) : message);
    return new Promise((resolve) => this.output.write(Buffer.from(`${line}\n`), () => resolve()));
  }

  async close(): Promise<void> {
    this.input.destroy();
    this.onclose?.();
  }

  #keep(part: Buffer): void {
    this.#chunks.push(part);
    this.#lineBytes += part.length;
    if (this.#lineBytes <= LIMITS.messageBytes) return;
    const tail = Buffer.concat(this.#chunks.slice(-2)).subarray(-EDGE_BYTES);
    this.#chunks = [Buffer.concat(this.#chunks, EDGE_BYTES), tail];
  }

  #endLine(): void {
    const line = Buffer.concat(this.#chunks).toString().trim();
    const isTooLong = this.#lineBytes > LIMITS.messageBytes;
    this.#chunks = [];
    this.#lineBytes = 0;
    if (isTooLong) this.#refuseTooLong(line);
    else if (line) this.#deliver(line);
  }

  #deliver(line: string): void {
    let value: { id?: unknown } | null;
    try {
      value = JSON.parse(line);
    } catch {
      this.#refuse(null, ProtocolErrorCode.ParseError, 'That line is not JSON.');
      return;
    }
    let message: JSONRPCMessage;
    try {
      message = parseJSONRPCMessage(value);
    } catch {
      const id = typeof value?.id === 'number' || typeof value?.id === 'string' ? value.id : null;
      this.#refuse(id, ProtocolErrorCode.InvalidRequest, 'That line is not a JSON-RPC 2.0 message.');
      return;
    }
    this.observe?.(message);
    this.onmessage?.(message);
  }

  #refuseTooLong(edges: string): void {
    const id = ID.exec(edges)?.[1];
    const { failure } = new PosternError('too_large', `A request may hold ${LIMITS.messageBytes} bytes.`);
    if (!id) this.#refuse(null, ProtocolErrorCode.InvalidRequest, failure.message);
    else
      void this.send({
        jsonrpc: '2.0',
        id: id[0] === '"' ? id.slice(1, -1) : Number(id),
        result: { ...toolResult({ failure }), ...(this.era === 'modern' && { resultType: 'complete' }) },
      });
  }

  #refuse(id: string | number | null, code: ProtocolErrorCode, message: string): void {
    void this.send({ jsonrpc: '2.0', id, error: { code, message } });
  }
}
