import { messageOf } from '../actions/errors.ts';
import type { sharingFromAgent, sharingFromBrowser } from '../actions/wire/sharing.ts';
import { ConversationStore } from '../receipts/sharing-conversations.ts';
import { ShareStore } from '../receipts/sharing-shares.ts';
import type { Binding } from './copilot/binding.ts';
import { Copilots } from './copilot/copilots.ts';
import type { Plugin } from './plugin.ts';
import type { Services } from './services.ts';
import { Shares } from './shares/shares.ts';

const PRUNE_EVERY_MS = 10 * 60_000;

export interface Sharing extends Plugin<typeof sharingFromAgent, typeof sharingFromBrowser, 'shares'> {
  /** What a `hello.binding` stands for. Throws if it stands for nothing. */
  bind(token: string): Binding;
}

function logFailure(error: unknown): void {
  console.error(`Old shares or conversations could not be put away: ${messageOf(error)}`);
}

/** What starts in the browser and goes to an assistant: sent pages, and the tab copilot. */
export function createSharing(services: Services): Sharing {
  const conversations = new ConversationStore(services.database);
  const copilots = new Copilots(services, conversations);
  const shares = new Shares(new ShareStore(services.database), () => {
    for (const agent of services.agents()) if (!agent.binding) agent.remote.notify('sharesChanged', {});
  });

  function prune(): void {
    try {
      shares.prune();
      conversations.prune(Date.now());
    } catch (error) {
      logFailure(error);
    }
  }
  const pruning = setInterval(prune, PRUNE_EVERY_MS).unref();
  prune();

  return {
    tools: { shares: (context, args) => shares.answer(context, args) },
    fromAgent: (agent) => ({
      listShares: () => shares.list(agent.name),
      readShare: ({ id }) => shares.read(id),
      conversations: () => conversations.summaries(),
      transcript: ({ conversation }) => conversations.entries(conversation).map(({ entry }) => entry),
    }),
    fromBrowser: (browser) => ({
      share(page) {
        shares.add(page);
        services.journal({ browser: browser.name, site: new URL(page.url).origin, action: 'send_page', outcome: 'ok' });
      },
      ...copilots.handlersFor(browser),
    }),
    bind: (token) => copilots.bind(token),
    browserUnpaired: (id) => void copilots.archiveAll(id).catch(logFailure),
    drain() {
      clearInterval(pruning);
      return copilots.drain();
    },
  };
}
