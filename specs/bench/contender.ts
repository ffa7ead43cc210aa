import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport, type StdioServerParameters } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { Browser } from '../../cli/browser/browser.ts';
import { defer } from '../support/cleanup.ts';

const CALL_MS = 120_000;

/** A control as a model would name it, and as the floor finds it without looking. */
export interface Target {
  role: string;
  name: string;
  selector: string;
}

export type Entry = [ref: string, value: string];
/** What follows a fill: a click on this ref, or with none, Enter in the last field. */
type Submit = { ref?: string };

/** One tool, as a task uses it. An action returns what the tool then shows of the page, if anything. */
export interface Contender {
  browser: Browser;
  /** Absent for bare CDP, which no model talks to. */
  meter?: Meter;
  /** With `find`, a tool that can search as it loads does so. */
  open(url: string, find?: string): Promise<string>;
  /** Of the whole page. With `withText`, a tool that leaves body text out by default gives it. */
  snapshot(withText?: boolean): Promise<string>;
  /** The tool's default snapshot, where that is less than the whole page. */
  bounded?(): Promise<string>;
  find?(words: string): Promise<string>;
  /** Only the floor has this. It resolves once the words are in the page, and looks at nothing. */
  awaitWords?(words: string): Promise<unknown>;
  refOf(text: string, target: Target): string | undefined;
  click(ref: string): Promise<string>;
  fillThen(fields: Entry[], submit: Submit): Promise<string>;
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

/** `pattern` picks the ref out of the line that has the target's role and name. */
export function refFinder(pattern: RegExp): Contender['refOf'] {
  return (text, { role, name }) => {
    const at = text.indexOf(`${role} "${name}"`);
    return at < 0
      ? undefined
      : text
          .slice(text.lastIndexOf('\n', at) + 1)
          .split('\n', 1)[0]
          ?.match(pattern)?.[1];
  };
}
