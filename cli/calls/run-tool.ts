import { ACTIONS, filesOf } from '../../actions/catalog.ts';
import { failureOf } from '../../actions/errors.ts';
import { placeInFile } from '../../actions/files.ts';
import type { Answer } from '../../actions/wire/agent.ts';
import type { Exchange } from '../../actions/wire/method.ts';
import type { BridgeClient } from '../../bridge/client/client.ts';
import { parseModelCall } from './arguments.ts';
import type { ArtifactFolder } from './artifact-folder.ts';

interface Deps extends Partial<Exchange> {
  bridge(): Promise<BridgeClient>;
  folder?: ArtifactFolder;
}

async function withFolderListed(answer: Answer, folder: ArtifactFolder): Promise<Answer> {
  if (!('reply' in answer)) return answer;
  const staged = ACTIONS.artifacts.result.parse(answer.reply.head).artifacts;
  const others = (await folder.list()).filter(
    (file) => !staged.some(({ sha256, name }) => sha256 === file.sha256 && name === file.name),
  );
  return { ...answer, reply: { ...answer.reply, head: { ...answer.reply.head, artifacts: [...staged, ...others] } } };
}

/** Runs one tool, once. Never throws: whatever goes wrong is the answer's failure. */
export async function runTool(tool: string, args: unknown, { bridge, folder, ...exchange }: Deps): Promise<Answer> {
  let mayHaveLeft = false;
  try {
    const call = parseModelCall(tool, args);
    const named = filesOf(call);
    if (named.length > 0)
      exchange.progress?.({ message: `Uploading ${named.length} ${named.length > 1 ? 'files' : 'file'}` });
    const read = call.action === 'read' && placeInFile(call.args);
    const wanted = read ? [read] : named.filter(({ base64 }) => base64 === undefined);
    const files = await folder?.load(wanted.map(({ sha256 }) => sha256));
    const connection = await bridge();
    exchange.signal?.throwIfAborted();
    mayHaveLeft = true;
    const answer = await connection.call(call.action, call.args, { ...exchange, files });
    return folder && call.action === 'artifacts' ? await withFolderListed(answer, folder) : answer;
  } catch (error) {
    return { failure: failureOf(error, mayHaveLeft ? 'outcome_unknown' : 'bridge_unavailable') };
  }
}
