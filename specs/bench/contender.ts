import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport, type StdioServerParameters } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { defer } from '../support/cleanup.ts';

const CALL_MS = 120_000;

/** One tool, as a task uses it. */
export interface Contender {
  /** Absent for bare CDP, which no model talks to. */
  meter?: Meter;
  /** `open` gives a snapshot, and `click` gives what changed. */
  answersWithPage?: boolean;
  open(url: string): Promise<string>;
  /** Of the whole page. */
  snapshot(): Promise<string>;
  /** The tool's default snapshot, where that is less than the whole page. */
  bounded?(): Promise<string>;
  find?(name: string): Promise<string>;
  refOf(text: string, role: string, name: string): string;
  click(ref: string): Promise<string>;
  fill(fields: [ref: string, value: string][]): Promise<unknown>;
  /** The tool's own processes, without the browser. */
  pids(): number[];
}

/** An MCP client that counts what a model would be sent, and in how many turns. */
export class Meter {
  calls = 0;
  bytes = 0;
  toolListBytes = 0;
  pid = 0;
  readonly #client = new Client({ name: 'postern-bench', version: '1' });
  readonly close = defer(() => this.#client.close());

  static async connect(server: StdioServerParameters): Promise<Meter> {
    const meter = new Meter();
    const transport = new StdioClientTransport({ ...server, stderr: 'ignore' });
    await meter.#client.connect(transport);
    meter.pid = transport.pid ?? 0;
    meter.toolListBytes = Buffer.byteLength(JSON.stringify((await meter.#client.listTools()).tools));
    return meter;
  }

  async call(name: string, args: Record<string, unknown> = {}): Promise<string> {
    const result = (await this.#client.callTool({ name, arguments: args }, undefined, {
      timeout: CALL_MS,
    })) as CallToolResult;
    const text = result.content.map((block) => (block.type === 'text' ? block.text : '')).join('\n');
    this.calls++;
    this.bytes += Buffer.byteLength(text);
    if (result.isError) throw new Error(text);
    return text;
  }
}

/** `pattern` picks the ref out of the line that has this role and name. */
export function refFinder(pattern: RegExp): Contender['refOf'] {
  return (text, role, name) => {
    const at = text.indexOf(`${role} "${name}"`);
    const line = at < 0 ? '' : text.slice(text.lastIndexOf('\n', at) + 1).split('\n', 1)[0];
    const ref = line?.match(pattern)?.[1];
    if (!ref) throw new Error(`no ref for ${role} "${name}"`);
    return ref;
  };
}
