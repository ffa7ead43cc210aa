import { randomUUID } from 'node:crypto';
import { ACTIONS, type Call, opensTab } from '../../actions/catalog.ts';
import { PosternError } from '../../actions/errors.ts';
import type { LoadedFile } from '../../actions/files.ts';
import { LIMITS } from '../../actions/limits.ts';
import type { Reply } from '../../actions/reply.ts';
import type { LinkedBrowser } from '../daemon/browsers.ts';
import type { Core } from '../daemon/core.ts';
import type { ToolContext } from '../plugin.ts';

/** One call that `authz/` did not refuse, on its way to one browser. */
export interface Operation {
  browser: LinkedBrowser;
  call: Call;
  tab?: string;
  site?: string;
  decision: string;
  files?: LoadedFile[];
}

function onlyLooks({ action }: Call): boolean {
  return action === 'tabs' || ACTIONS[action].effect === 'observe';
}

function overdue(call: Call): PosternError {
  if (onlyLooks(call)) return new PosternError('timeout', 'The browser did not answer in time.');
  return new PosternError('outcome_unknown', 'The browser did not answer in time, and may have acted.', {
    next: 'Do not repeat it: if the answer still comes, your next call reports it as `late`. Look at the page first.',
  });
}

/** Keeps the agent's last tab in step. A call that failed after making its tab names it too. */
function trackTab({ tabOwners }: Core, agent: string, { call, tab }: Operation, head: Reply['head'] = {}): void {
  if (call.action === 'close' && tab && 'closed' in head) tabOwners.release(agent, tab);
  else if (opensTab(call) && typeof head.tab === 'string') tabOwners.use(agent, head.tab);
}

/**
 * Mints the grant, sends the command once, and journals its outcome. The caller is answered by its deadline, while the
 * reply is awaited for as long as the connection lasts.
 */
export function perform(core: Core, context: ToolContext, operation: Operation): Promise<Reply> {
  const { agent, deadline, signal, progress } = context;
  const { browser, call, tab, site, decision, files } = operation;
  const { action, args } = call;
  const grant = randomUUID();
  if (tab) core.tabOwners.use(agent, tab);
  // Unlike the writes that follow, this one may refuse the call: nothing happens that the journal does not hold.
  const entry = core.grants.mint({ at: Date.now(), browser: browser.name, agent, site, action, grant, decision }, tab);
  const withinMs = Math.round(deadline - performance.now()) - LIMITS.replyMarginMs;
  const command = { grant, agent, action, version: ACTIONS[action].version, args, tab, files, withinMs };

  return new Promise((resolve, reject) => {
    let gaveUp = false;
    const timer = setTimeout(() => {
      gaveUp = true;
      reject(overdue(call));
    }, deadline - performance.now());

    function settle(outcome: string, head?: Reply['head']): void {
      clearTimeout(timer);
      const isNews = gaveUp ? !browser.closed.aborted : signal.aborted;
      core.attempt(() => {
        trackTab(core, agent, operation, head);
        core.grants.settle(entry, outcome, isNews);
      });
    }

    browser.remote.request('run', command, { signal, progress }).then(
      (reply) => {
        settle('ok', reply.head);
        resolve(reply);
      },
      (thrown: PosternError) => {
        const harmless = browser.closed.aborted && onlyLooks(call);
        const error = harmless ? new PosternError('browser_disconnected', thrown.message) : thrown;
        settle(error.code, error.failure.details);
        reject(error);
      },
    );
  });
}
