import type { Seal, Send } from '../../actions/ledger.ts';
import { type Browser, extensionUrl } from '../../cli/browser/browser.ts';
import { clickAt, type Point } from '../../cli/browser/click.ts';
import type { Page } from '../../cli/browser/page.ts';

const READ_STORE = `(name) => new Promise((resolve, reject) => {
  const opening = indexedDB.open('postern-sends');
  opening.onerror = () => reject(opening.error);
  opening.onsuccess = () => {
    const reading = opening.result.transaction(name).objectStore(name).getAll();
    reading.onsuccess = () => resolve(reading.result);
    opening.result.close();
  };
})`;

const FIND_BUTTON = `async (name) => {
  const find = () => [...document.querySelectorAll('article:not(.gone) button')].find((b) => b.textContent === name);
  // A new card's buttons are disabled for a moment.
  while (find()?.disabled) await new Promise((resolve) => setTimeout(resolve, 50));
  const button = find();
  if (!button) return;
  button.scrollIntoView({ block: 'nearest' });
  const { x, y, width, height } = button.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}`;

/** The approvals page, left open. It never waits for a card, since a fault may take one away at any moment. */
export class Desk {
  readonly #page: Page;

  static async open(browser: Browser): Promise<Desk> {
    return new Desk(await browser.open(extensionUrl('approvals.html')));
  }

  private constructor(page: Page) {
    this.#page = page;
  }

  /** Of the cards that still wait. */
  text(): Promise<string> {
    return this.#page.eval(`() => [...document.querySelectorAll('article:not(.gone)')].map((c) => c.innerText).join()`);
  }

  /** Clicks the button if it is there now. False if it was not, or if the click fell below the viewport. */
  async press(name: string): Promise<boolean> {
    const point = await this.#page.eval<Point | undefined>(FIND_BUTTON, name);
    return point !== undefined && clickAt(this.#page, point);
  }

  /** What the extension has on disk of a seal's first send. It only reads. */
  async stored(snapshotId: string): Promise<{ stage?: Send['stage']['name']; marker: boolean }> {
    const sends = await this.#page.eval<Send[]>(READ_STORE, 'sends');
    const seals = await this.#page.eval<Seal[]>(READ_STORE, 'seals');
    return {
      stage: sends.find((send) => send.snapshotId === snapshotId)?.stage.name,
      marker: seals.some((seal) => seal.snapshotId === snapshotId && seal.attempted),
    };
  }
}
