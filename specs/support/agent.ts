import { createHash } from 'node:crypto';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { defer } from './cleanup.ts';

/** A result's first line, parsed, with the whole result as `text` and a screenshot's bytes as `image`. */
export interface ToolResult {
  text: string;
  error?: string;
  image?: Buffer;
  // biome-ignore lint/suspicious/noExplicitAny: tests read whatever keys the tool under test gives.
  [key: string]: any;
}

type Call = (tool: string, args?: object, options?: RequestOptions) => Promise<ToolResult>;

export interface TestAgent {
  client: Client;
  /** Of its `postern mcp`. */
  pid: number;
  call: Call;
  /** As `call`, but an error result throws. */
  must: Call;
  close(): Promise<void>;
}

export function parseResult(text: string): ToolResult {
  return { ...JSON.parse(text.split('\n', 1)[0] ?? ''), text };
}

/** A real MCP client on the stdio of `command`. */
export async function connectAgent([command = '', ...args]: string[], env: Record<string, string>): Promise<TestAgent> {
  const transport = new StdioClientTransport({ command, args, env, stderr: 'inherit' });
  const client = new Client({ name: 'postern-tests', version: '1' });
  const close = defer(() => client.close());
  await client.connect(transport);

  const call: Call = async (name, args = {}, options) => {
    const { content } = (await client.callTool({ name, arguments: { ...args } }, undefined, options)) as CallToolResult;
    const result = parseResult(content.find((block) => block.type === 'text')?.text ?? '');
    const image = content.find((block) => block.type === 'image');
    return image ? { ...result, image: Buffer.from(image.data, 'base64') } : result;
  };
  const must: Call = async (name, args, options) => {
    const result = await call(name, args, options);
    if (result.error) throw new Error(`${name} failed: ${result.text}`);
    return result;
  };
  return { client, pid: transport.pid as number, call, must, close };
}

/** The ref of the `nth` element with exactly this name in a snapshot. */
export function refIn(snapshot: string | { text: string }, name: string, nth = 0): string {
  const text = typeof snapshot === 'string' ? snapshot : snapshot.text;
  const lines = [...text.matchAll(/^\s*(e[0-9a-z]+) \S+ ("(?:[^"\\]|\\.)*")/gm)];
  const ref = lines.filter((line) => JSON.parse(line[2] ?? '') === name)[nth]?.[1];
  if (!ref) throw new Error(`No ref for "${name}" in:\n${text}`);
  return ref;
}

/** The ref on the `nth` line of a snapshot that matches. */
export function refOn({ text }: { text: string }, line: RegExp, nth = 0): string {
  const refs = text.split('\n').flatMap((each) => (line.test(each) && /^\s*(e[0-9a-z]+) /.exec(each)?.[1]) || []);
  const ref = refs.at(nth);
  if (!ref) throw new Error(`No ref on a line like ${line} in:\n${text}`);
  return ref;
}

/** A file as `upload` and `draft` take it inline. */
export function inlineFile(
  name: string,
  content: string | Uint8Array,
): { name: string; size: number; sha256: string; base64: string } {
  const bytes = Buffer.from(content);
  const sha256 = createHash('sha256').update(bytes).digest('hex');
  return { name, size: bytes.length, sha256, base64: bytes.toString('base64') };
}
