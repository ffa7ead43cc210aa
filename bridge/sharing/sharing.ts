import { PosternError } from '../../actions/errors.ts';
import type { sharingFromAgent, sharingFromBrowser } from '../../actions/wire/sharing.ts';
import { ShareStore } from '../../receipts/sharing-shares.ts';
import type { Plugin } from '../plugin.ts';
import type { Services } from '../services.ts';
import type { Binding } from './binding.ts';
import { Shares } from './shares.ts';

export interface Sharing extends Plugin<typeof sharingFromAgent, typeof sharingFromBrowser, 'shares'> {
  /** What a `hello.binding` stands for. Throws if it stands for nothing. */
  bind(token: string): Binding;
}

/** What starts in the browser and goes to an assistant: sent pages, and the tab copilot. */
export function createSharing(services: Services): Sharing {
  const shares = new Shares(new ShareStore(services.database), () => {
    for (const agent of services.agents()) if (!agent.binding) agent.remote.notify('sharesChanged', {});
  });

  return {
    tools: { shares: (context, args) => shares.answer(context, args) },
    fromAgent: (agent) => ({
      listShares: () => shares.list(agent.name),
      readShare: ({ id }) => shares.read(id),
    }),
    fromBrowser: (browser) => ({
      share(page) {
        shares.add(page);
        services.journal({ browser: browser.name, site: new URL(page.url).origin, action: 'send_page', outcome: 'ok' });
      },
    }),
    bind() {
      throw new PosternError('denied', 'This copilot conversation has ended.');
    },
  };
}
