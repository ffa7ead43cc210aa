import { setTimeout as sleep } from 'node:timers/promises';
import { type Browser, extensionUrl } from './browser.ts';
import { Controls } from './controls.ts';
import type { Page } from './page.ts';
import { until } from './until.ts';

/** Time for a page to hand a click's order to the worker before the page is closed. */
const HANDOVER_MS = 100;

export type ModeLabel = 'Read' | 'Ask' | 'Act';
export type SwitchLabel = 'Enabled' | 'Allow page control' | 'Allow sending' | 'Development site';
type Work<Result> = (ui: Controls) => Promise<Result>;

type PairingCode = { url: string; code: string };

/** On the popup, whether that is the real one or open in a tab. */
export async function enterPairing(ui: Controls, { url, code }: PairingCode): Promise<void> {
  await ui.type('Bridge URL', url);
  await ui.type('Pairing code', code);
  await ui.click('Pair this browser');
  await ui.shows('Connected');
}

/** What the owner does, through the extension's real pages, in a browser from `launchBrowser`. */
export class Owner {
  readonly #browser: Browser;

  constructor(browser: Browser) {
    this.#browser = browser;
  }

  /** Opens the real popup over the tab in front. */
  async inPopup<Result>(work: Work<Result>): Promise<Result> {
    const worker = await this.#browser.worker();
    // Chrome refuses while the window is not yet active, or an earlier popup is still closing.
    await until(
      () => worker.eval('() => chrome.action.openPopup().then(() => true, () => false)'),
      'the popup to open',
    );
    await worker.detach();
    const popup = await this.#browser.find(({ url }) => url.startsWith(extensionUrl('popup.html')), 'the popup');
    return this.#use(new Controls(popup), work);
  }

  /** Opens one of the extension's pages, such as `approvals.html`, in a tab. */
  async onPage<Result>(file: string, work: Work<Result>): Promise<Result> {
    return this.#use(new Controls(await this.#browser.open(extensionUrl(file))), work);
  }

  /** Opens the popup over a tab at `url`. */
  async onSite<Result>(url: string, work: Work<Result>): Promise<Result> {
    const tab = await this.#browser.open(url);
    try {
      return await this.inPopup(work);
    } finally {
      await this.#close(tab);
    }
  }

  pair(pairing: PairingCode): Promise<void> {
    return this.inPopup((ui) => enterPairing(ui, pairing));
  }

  set(name: SwitchLabel, on: boolean): Promise<void> {
    return this.inPopup((ui) => ui.check(name, on));
  }

  async allow(url: string, mode?: ModeLabel): Promise<void> {
    await this.#browser.preapprove(`${new URL(url).origin}/*`);
    await this.onSite(url, async (ui) => {
      await ui.click('Allow current site');
      await (mode ? ui.choose('Mode', mode) : ui.offers('Mode'));
    });
  }

  setMode(url: string, mode: ModeLabel): Promise<void> {
    return this.onSite(url, (ui) => ui.choose('Mode', mode));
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

  async #use<Result>(ui: Controls, work: Work<Result>): Promise<Result> {
    try {
      return await work(ui);
    } finally {
      await sleep(HANDOVER_MS);
      await this.#close(ui.page);
    }
  }

  /** Returns once the page is gone, and another has come to the front. */
  async #close(page: Page): Promise<void> {
    await page.close();
    const isOpen = async (): Promise<boolean> =>
      (await this.#browser.targets()).some(({ targetId }) => targetId === page.targetId);
    await until(async () => !(await isOpen()), 'the page to close');
  }
}
