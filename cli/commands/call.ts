import { writeFile } from 'node:fs/promises';
import { text as readAll } from 'node:stream/consumers';
import type { Command } from 'commander';
import { ACTION_NAMES } from '../../actions/catalog.ts';
import { failureOf, messageOf, PosternError } from '../../actions/errors.ts';
import type { Answer } from '../../actions/wire/agent.ts';
import type { BridgeClient } from '../../bridge/client/client.ts';
import { connect } from '../../bridge/client/client.ts';
import { inheritedBinding } from '../../bridge/copilot/lineage.ts';
import { ArtifactFolder } from '../calls/artifact-folder.ts';
import { renderAnswer } from '../calls/render.ts';
import { runTool } from '../calls/run-tool.ts';
import { showProgress } from '../calls/terminal-progress.ts';
import { CommandError } from '../command-error.ts';
import { examples, parseName } from '../help.ts';
import { print } from '../output.ts';

interface CallOptions {
  agent: string;
  artifacts?: string;
  image?: string;
  progress?: boolean;
}

async function readArguments(json: string): Promise<unknown> {
  // `trim` also drops the byte-order mark that Windows tools write.
  const source = (json === '-' ? await readAll(process.stdin) : json).trim();
  try {
    return JSON.parse(source || '{}');
  } catch (error) {
    throw new PosternError('invalid_request', `The arguments are not JSON: ${messageOf(error)}`, {
      next: `Give one JSON object in single quotes, such as '{"url":"https://example.com"}', or - to read it from stdin.`,
    });
  }
}

async function answerTo(tool: string, json: string, options: CallOptions): Promise<Answer> {
  const folder = options.artifacts === undefined ? undefined : new ArtifactFolder(options.artifacts);
  const display = showProgress(tool, options.progress);
  let connection: BridgeClient | undefined;
  const bridge = async (): Promise<BridgeClient> => {
    const binding = inheritedBinding();
    connection = await connect({ agent: options.agent, binding, start: !binding });
    return connection;
  };
  try {
    return await runTool(tool, await readArguments(json), { bridge, folder, progress: display?.progress });
  } catch (error) {
    return { failure: failureOf(error, 'invalid_request') };
  } finally {
    display?.stop();
    connection?.close();
  }
}

async function saveImage(bytes: Uint8Array, file?: string): Promise<void> {
  if (!file) {
    console.error('Add --image FILE to keep the picture.');
    return;
  }
  await writeFile(file, bytes).catch((error) => {
    throw new CommandError(`The picture was not saved: ${messageOf(error)}`, 'Give --image a file that you can write.');
  });
}

export function defineCall(command: Command): void {
  command
    .description('Run one tool, and print what an MCP client would get')
    .argument('<tool>', ACTION_NAMES.join(', '))
    .argument('[json]', 'its arguments as a JSON object, or - to read them from stdin', '{}')
    .option('--agent <name>', 'the agent whose tabs and receipts these are', parseName, 'shell')
    .option('--artifacts <folder>', 'offer the files in this folder for upload')
    .option('--image <file>', 'where to save the picture that `screenshot` gives')
    .option('--progress', 'report uploads and waiting on stderr, even when that is not a terminal')
    .addHelpText(
      'after',
      examples(`postern call open '{"url":"https://mail.google.com"}'`, 'postern call screenshot --image tab.png'),
    )
    .action(async (tool: string, json: string, options: CallOptions) => {
      const answer = await answerTo(tool, json, options);
      print(renderAnswer(answer));
      if ('failure' in answer) process.exitCode = 1;
      else if (answer.reply.image) await saveImage(answer.reply.image.bytes, options.image);
    });
}
