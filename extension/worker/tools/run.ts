// One command from the bridge. Whatever the bridge decided, everything is decided again from here on.
import { ACTIONS, type Call, parseCall } from '../../../actions/catalog.ts';
import { PosternError } from '../../../actions/errors.ts';
import type { Reply } from '../../../actions/reply.ts';
import type { Command } from '../../../actions/wire/browser.ts';
import type { Exchange } from '../../../actions/wire/method.ts';
import { deedOf, deedWith } from '../../shared/deed-words.ts';
import { BoundedMap } from '../lib/bounded-map.ts';
import type { State } from '../state/state.ts';
import { handoff, pickFiles } from './ask-owner.ts';
import { checkFiles } from './check-files.ts';
import { draftInNewTab } from './draft-tab.ts';
import { runOnPage } from './page-tools.ts';
import { closeTab, listTabs, openTab } from './tabs.ts';

/** Far more than can be in flight. The channel's nonces stop a replayed frame; this stops a bridge that repeats itself. */
const GRANTS_REMEMBERED = 4096;

function callOf({ action, version, args }: Command): Call {
  const call = parseCall(action, args);
  if (version !== ACTIONS[call.action].version) {
    throw new PosternError('invalid_request', `The extension does not speak version ${version} of \`${action}\`.`, {
      next: 'Ask the owner to run `postern doctor`.',
    });
  }
  return call;
}

export function createRunner(state: State): (command: Command, exchange: Exchange) => Promise<Reply> {
  const usedGrants = new BoundedMap<string, true>(GRANTS_REMEMBERED);
  return async (command, { signal }) => {
    await state.ready;
    if (usedGrants.has(command.grant))
      throw new PosternError('denied', 'The grant for this operation was already used.');
    usedGrants.set(command.grant, true);
    const reply = await run(state, command, signal);
    const deed = deedWith(command.action, reply.head);
    if (deed) state.deeds.note(command.grant, deed);
    return reply;
  };
}

async function run(state: State, command: Command, signal: AbortSignal): Promise<Reply> {
  const call = callOf(command);
  const { agent, tab = '', files = [], withinMs } = command;
  state.policy.permit({ effect: 'none', agent, origin: '' });
  await checkFiles(call, files);
  const caller = { agent, withinMs, signal, grant: command.grant, deed: deedOf(call.action) };

  if (call.action === 'draft' && call.args.url !== undefined) return draftInNewTab(state, caller, call, files);
  switch (call.action) {
    case 'tabs':
      return listTabs(state, agent);
    case 'open':
      return openTab(state, caller, call.args);
    case 'close':
      return closeTab(state, tab, agent);
    case 'handoff':
      return handoff(state, tab, caller, call.args);
    case 'artifacts':
      return pickFiles(state, caller, call.args);
    case 'send':
    case 'receipts':
    case 'shares':
      throw new PosternError('invalid_request', `\`${call.action}\` is not a command for the browser.`);
    default:
      return runOnPage(state, { ...caller, tab, files }, call);
  }
}
