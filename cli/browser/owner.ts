import { setTimeout as sleep } from 'node:timers/promises';
import { type Browser, extensionUrl } from './browser.ts';
import { Controls } from './controls.ts';
import type { Page } from './page.ts';
import { until } from './until.ts';

/** Time for a page to hand a click's request to the worker before the page is closed. */
const HANDOVER_MS = 100;

export type Work<Result> = (ui: Controls) => Promise<Result>;

export type PairingCode = { url: string; code: string };

/** On the popup, whether that is the real one or open in a tab. */
export async function enterPairing(ui: Controls, { url, code }: PairingCode): Promise<void> {
  await ui.type('Bridge URL', url);
  await ui.type('Pairing code', code);
  await ui.click('Pair this browser');
  await ui.shows('Connected');
}

/** What the owner does, through the extension's real pages, in a browser from `launchBrowser`. */
export class PagesOwner {
  constructor(protected readonly browser: Browser) {}

  /** Opens one of the extension's pages, such as `approvals.html`, in a tab. */
  async onPage<Result>(file: string, work: Work<Result>): Promise<Result> {
    return this.use(new Controls(await this.browser.open(extensionUrl(file))), work);
  }

  /** Presses a button on the approvals page, and returns the text that the owner saw. */
  answer(button: string): Promise<string> {
    return this.onPage('approvals.html', async (ui) => {
      await ui.shows(button);
      const seen = await ui.text();
      await ui.click(button);
      await until(async () => (await ui.text()) !== seen, `"${button}" to take effect`);
      return seen;
    });
  }

  protected async use<Result>(ui: Controls, work: Work<Result>): Promise<Result> {
    try {
      return await work(ui);
    } finally {
      await sleep(HANDOVER_MS);
      await this.close(ui.page);
    }
  }

  /** Returns once the page is gone, and another has come to the front. */
  protected async close(page: Page): Promise<void> {
    await page.close();
    const isOpen = async (): Promise<boolean> =>
      (await this.browser.targets()).some(({ targetId }) => targetId === page.targetId);
    await until(async () => !(await isOpen()), 'the page to close');
  }
}
