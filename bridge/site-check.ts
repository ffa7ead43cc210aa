import type { siteCheckFromAgent } from '../actions/wire/site-check.ts';
import type { Plugin } from './plugin.ts';
import type { Services } from './services.ts';

/** Passes `postern site check` on to a browser. */
export function createSiteCheck(services: Services): Plugin<typeof siteCheckFromAgent, Record<never, never>> {
  return {
    tools: {},
    fromBrowser: () => ({}),
    fromAgent: () => ({
      async siteCheck({ browser: name, ...check }, { signal }) {
        const browser = await services.chooseBrowser(name);
        const report = await browser.remote.request('siteCheck', check, { signal });
        services.journal({
          action: 'site_check',
          browser: browser.name,
          decision: 'allow: reads no content',
          outcome: report.verdict,
        });
        return report;
      },
    }),
  };
}
