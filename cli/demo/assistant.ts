import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { ACTIONS, type ActionName, type Result } from '../../actions/catalog.ts';
import { VERSION } from '../../actions/version.ts';
import { CommandError } from '../command-error.ts';
import { CLI_ENTRY } from '../installation.ts';

export interface Assistant {
  /** Returns the result's first line. Throws if the tool answers with an error. */
  call<Name extends ActionName>(tool: Name, args: Record<string, unknown>): Promise<Result<Name>>;
  close(): Promise<void>;
}

/** A real MCP client of `postern mcp`, with a script in place of a model. */
export async function startAssistant(stateFolder: string): Promise<Assistant> {
  const client = new Client({ name: 'postern-demo', version: VERSION });
  const args = [CLI_ENTRY, 'mcp', '--agent', 'demo-assistant'];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, env: { POSTERN_HOME: stateFolder } }),
  );
  return {
    async call<Name extends ActionName>(tool: Name, args: Record<string, unknown>): Promise<Result<Name>> {
      const { content, isError } = await client.callTool({ name: tool, arguments: args });
      const head = JSON.parse(content.find((block) => block.type === 'text')?.text.split('\n', 1)[0] ?? '{}');
      if (isError)
        throw new CommandError(`\`${tool}\` failed with ${head.error}: ${head.message}`, 'Run the demo again.');
      return ACTIONS[tool].result.parse(head) as Result<Name>;
    },
    close: () => client.close(),
  };
}
