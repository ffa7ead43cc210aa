import { ACTIONS, type Call, parseCall } from '../../../actions/catalog.ts';
import { PosternError } from '../../../actions/errors.ts';
import type { Reply } from '../../../actions/reply.ts';
import type { Command } from '../../../actions/wire/browser.ts';
import type { Exchange } from '../../../actions/wire/method.ts';
import { permit } from '../consent/authority.ts';
import { ready } from '../ready.ts';
import { handoff, pickFiles } from './ask-owner.ts';
import { checkFiles } from './files.ts';
import { runOnPage } from './page-actions.ts';
import { closeTab, listTabs, openTab } from './tab-actions.ts';

/** Far more than can be in flight. The channel's nonces stop a replayed frame; this stops a bridge that repeats itself. */
const GRANTS_REMEMBERED = 4096;

const usedGrants = new Set<string>();

function spendGrant(grant: string): void {
  if (usedGrants.has(grant)) throw new PosternError('denied', 'The grant for this operation was already used.');
  usedGrants.add(grant);
  const [oldest] = usedGrants;
  if (usedGrants.size > GRANTS_REMEMBERED && oldest !== undefined) usedGrants.delete(oldest);
}

function callOf({ action, version, args }: Command): Call {
  const call = parseCall(action, args);
  if (version !== ACTIONS[call.action].version) {
    throw new PosternError('invalid_request', `The extension does not speak version ${version} of \`${action}\`.`, {
      next: 'Ask the owner to run `postern doctor`.',
    });
  }
  return call;
}

/** One command from the bridge. Whatever the bridge decided, everything is decided again here. */
export async function run(command: Command, { signal }: Exchange): Promise<Reply> {
  await ready;
  spendGrant(command.grant);
  const call = callOf(command);
  const { agent, tab = '', files = [], withinMs } = command;
  permit({ effect: 'none', agent, origin: '' });
  await checkFiles(call, files);
  const caller = { agent, withinMs, signal };

  switch (call.action) {
    case 'tabs':
      return listTabs(agent);
    case 'open':
      return openTab(caller, call.args);
    case 'close':
      return closeTab(tab, agent);
    case 'handoff':
      return handoff(tab, caller, call.args);
    case 'artifacts':
      return pickFiles(caller, call.args);
    case 'send':
    case 'receipts':
    case 'shares':
      throw new PosternError('invalid_request', `\`${call.action}\` is not a command for the browser.`);
    default:
      return runOnPage({ ...caller, tab, files }, call);
  }
}
