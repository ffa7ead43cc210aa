// The owner at the extension's pages: what tests need beyond `cli/browser/owner.ts`. `Controls` aims every click.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Browser, extensionUrl } from '../../cli/browser/browser.ts';
import { Controls } from '../../cli/browser/controls.ts';
import { enterPairing, PagesOwner, type PairingCode, type Work } from '../../cli/browser/owner.ts';
import { until } from '../../cli/browser/until.ts';
import { workerOf } from './chrome-ui.ts';
import { temporaryFolder } from './cleanup.ts';

export const APPROVE = 'Approve and send';

const LOST_CLICK_MS = 3000;
/** A card that no longer waits keeps its place while the pointer is over the page. */
const WAITING_CARD = 'article:not(.gone)';

type ModeLabel = 'Read' | 'Ask' | 'Guard' | 'Act';
type SwitchLabel = 'Enabled' | 'Allow page control' | 'Allow sending' | 'Development site';

/** Picks an option of a select by typing its label. */
export async function choose(ui: Controls, name: string, label: string): Promise<void> {
  await ui.focus(name);
  for (const key of label) await ui.page.send('Input.dispatchKeyEvent', { type: 'keyDown', key, text: key });
  const chosen = '(label) => document.activeElement.selectedOptions[0].label === label';
  await until(() => ui.page.eval(chosen, label), `"${name}" to be "${label}"`);
}

/** The demo's owner, who also works the real popup. */
export class Owner extends PagesOwner {
  /** Opens the real popup over the tab in front. */
  async inPopup<Result>(work: Work<Result>): Promise<Result> {
    const worker = await workerOf(this.browser);
    // Chrome refuses while the window is not yet active, or an earlier popup is still closing.
    await until(
      () => worker.eval('() => chrome.action.openPopup().then(() => true, () => false)'),
      'the popup to open',
    );
    await worker.detach();
    const popup = await this.browser.find(({ url }) => url.startsWith(extensionUrl('popup.html')), 'the popup');
    return this.use(new Controls(popup), work);
  }

  /** Opens the popup over a tab at `url`. */
  async onSite<Result>(url: string, work: Work<Result>): Promise<Result> {
    const tab = await this.browser.open(url);
    try {
      return await this.inPopup(work);
    } finally {
      await this.close(tab);
    }
  }

  pair(pairing: PairingCode): Promise<void> {
    return this.inPopup((ui) => enterPairing(ui, pairing));
  }

  set(name: SwitchLabel, on: boolean): Promise<void> {
    return this.inPopup((ui) => ui.check(name, on));
  }

  async allow(url: string, mode?: ModeLabel): Promise<void> {
    await this.browser.preapprove(`${new URL(url).origin}/*`);
    await this.onSite(url, async (ui) => {
      await ui.click('Allow current site');
      await (mode ? choose(ui, 'Mode', mode) : ui.offers('Mode'));
    });
  }

  setMode(url: string, mode: ModeLabel): Promise<void> {
    return this.onSite(url, (ui) => choose(ui, 'Mode', mode));
  }
}

/** The approvals page, left open. */
export class ApprovalsPage extends Controls {
  static async open(browser: Browser): Promise<ApprovalsPage> {
    return new ApprovalsPage(await browser.open(extensionUrl('approvals.html')));
  }

  /** The text of the cards that still wait. */
  waitingText(): Promise<string> {
    return this.page.eval('(css) => [...document.querySelectorAll(css)].map((c) => c.innerText).join()', WAITING_CARD);
  }

  /** How many waiting cards have one of these buttons, enabled or not yet. */
  async count(...labels: string[]): Promise<number> {
    const read = '(css) => [...document.querySelectorAll(css)].map((button) => button.textContent.trim())';
    return (await this.page.eval<string[]>(read, `${WAITING_CARD} button`)).filter((l) => labels.includes(l)).length;
  }

  /** Presses a button on `count` cards, once they are all there. */
  async answer(label: string, count = 1): Promise<void> {
    await this.page.send('Page.bringToFront');
    await until(async () => (await this.count(label)) === count, `${count} × "${label}"`);
    for (let left = count; left > 0; left = Math.min(left - 1, await this.count(label))) {
      await this.click(label);
      await this.untilTaken(label, left, count > 1);
    }
  }

  /** Waits until fewer than `cards` have the button. Buttons go dead for a moment when cards move or come back into sight, so a click `mayBeLost`. */
  async untilTaken(label: string, cards: number, mayBeLost: boolean): Promise<void> {
    const hasGone = async (): Promise<boolean> => (await this.count(label)) < cards;
    const pressedAgain = async (): Promise<boolean> => {
      const isDone = await until(hasGone, label, LOST_CLICK_MS).catch(() => false);
      if (!isDone) await this.tryClick(label);
      return isDone;
    };
    await until(mayBeLost ? pressedAgain : hasGone, `"${label}" to take effect`);
  }

  /** Ticks each of `count` waiting sends by hand, then approves them with one click. */
  async approveSelected(count: number): Promise<void> {
    await this.page.send('Page.bringToFront');
    await until(async () => (await this.count(APPROVE)) === count, `${count} sends`);
    const unticked = '() => document.querySelector("article [type=checkbox]:not(:checked)")?.ariaLabel';
    for (let ticked = 1; ticked <= count; ticked++) {
      await this.click(await until(() => this.page.eval<string>(unticked), 'a send to tick'));
      await this.shows(`${ticked} of ${count} sends ticked`);
    }
    await this.click('Approve selected');
  }

  /** Returns false if no card has the button. It never waits for a card, since a fault may take one away at any time. */
  async clickIfShown(label: string): Promise<boolean> {
    const attempt = async (): Promise<'absent' | 'clicked' | false> =>
      (await this.count(label)) === 0 ? 'absent' : (await this.tryClick(label)) && 'clicked';
    const outcome = await until(attempt, `"${label}" to be clickable`).catch(async (error: Error) => {
      const state = await this.page.eval('() => document.visibilityState');
      throw new Error(`${error.message} The page is ${state}, and shows: ${await this.text()}`);
    });
    return outcome === 'clicked';
  }
}

/** Stands in for the system's file dialog, for the page's first file input. */
export async function chooseFiles({ page }: Controls, files: string[]): Promise<void> {
  const expression = 'document.querySelector("input[type=file]")';
  const { result } = await page.send<{ result: { objectId: string } }>('Runtime.evaluate', { expression });
  await page.send('DOM.setFileInputFiles', { objectId: result.objectId, files });
}

/** Picks a profile's file on the options page, and returns what the page then says of it. */
export async function chooseProfile(ui: Controls, content: string | Uint8Array): Promise<string> {
  const file = join(temporaryFolder('profile'), 'chosen.json');
  writeFileSync(file, content);
  await ui.offers('Import profile');
  await chooseFiles(ui, [file]);
  await ui.shows('chosen.json');
  return ui.text();
}

/** Returns the preview that the owner saw. */
export function importProfile({ owner }: { owner: Owner }, content: string | Uint8Array): Promise<string> {
  return owner.onPage('options.html', async (ui) => {
    const preview = await chooseProfile(ui, content);
    await ui.click('Import this profile');
    await until(async () => !(await ui.text()).includes('chosen.json'), 'the import to end');
    return preview;
  });
}

/** Returns the file that "Export" would save. */
export function exportProfile({ owner }: { owner: Owner }, name: string): Promise<string> {
  return owner.onPage('options.html', async (ui) => {
    await ui.page.eval('() => { HTMLAnchorElement.prototype.click = function () { window.saved = this.href; }; }');
    await ui.click(`Export ${name}`);
    return (await fetch(await until(() => ui.page.eval<string>('() => window.saved'), 'the export'))).text();
  });
}

export function removeProfile({ owner }: { owner: Owner }, name: string): Promise<void> {
  return owner.onPage('options.html', (ui) => ui.click(`Remove ${name}`).then(() => ui.shows('Removed')));
}

/** Types at the end of a field in the tab at `url`, as the owner would after "Show tab". */
export async function typeOnSite(browser: Browser, url: string, selector: string, text: string): Promise<void> {
  const page = await browser.find((target) => target.url === url, 'the tab');
  await page.send('Page.bringToFront');
  await page.eval(
    '(css) => { const field = document.querySelector(css); field.focus(); field.setSelectionRange(1e9, 1e9); }',
    selector,
  );
  await page.send('Input.insertText', { text });
  await page.detach();
}
