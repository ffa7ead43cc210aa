import type { Command } from 'commander';
import { inheritedBinding } from '../../bridge/copilot/lineage.ts';
import { ArtifactFolder } from '../calls/artifact-folder.ts';
import { examples, parseName } from '../help.ts';

export function defineMcp(command: Command): void {
  command
    .description('Serve the tools to an MCP client, on stdin and stdout')
    .option('--agent <name>', 'keep tabs and receipts under this name (default: a new agent each time)', parseName)
    .option('--artifacts <folder>', 'offer the files in this folder for upload')
    .addHelpText('after', examples('postern mcp --agent mail-helper --artifacts ~/outbox'))
    .action(async ({ agent, artifacts }: { agent?: string; artifacts?: string }) => {
      const folder = artifacts === undefined ? undefined : new ArtifactFolder(artifacts);
      if (process.stdin.isTTY) console.error('Waiting for an MCP client on stdin. `postern setup` connects one.');
      const { serveMcp } = await import('../mcp/server.ts');
      await serveMcp({ agent, folder, binding: inheritedBinding() });
      process.exit();
    });
}
