// The owner teaching a site, with real clicks and typing alone. A selector only says where on the screen to click.
import { extensionUrl } from '../../cli/browser/browser.ts';
import { Controls } from '../../cli/browser/controls.ts';
import type { Page } from '../../cli/browser/page.ts';
import { until } from '../../cli/browser/until.ts';
import type { Setup } from './postern.ts';

type AxNode = { name?: { value: string } };

const MIDDLE = `(selector) => {
  const element = [...document.querySelectorAll(selector)].findLast((each) => each.checkVisibility());
  element?.scrollIntoView({ block: 'nearest' });
  const box = element?.getBoundingClientRect();
  const [x, y] = box ? [box.x + box.width / 2, box.y + box.height / 2] : [-1, -1];
  return document.readyState === 'complete' && element?.contains(document.elementFromPoint(x, y)) && { x, y };
}`;

export class Teacher {
  constructor(
    private readonly setup: Setup,
    readonly page: Page,
  ) {}

  async start(look?: (ui: Controls) => Promise<unknown>): Promise<void> {
    await this.page.send('Page.bringToFront');
    await this.setup.owner.inPopup(async (ui) => {
      await look?.(ui);
      await ui.click('Teach this site');
      await this.told('Send one short message');
    });
  }

  /** Waits for these words in the guide, which is in a closed shadow root. */
  async told(words: string): Promise<void> {
    await until(
      async () => (await this.#nodes()).some(({ name }) => name?.value.includes(words)),
      `the guide to say "${words}"`,
    ).catch((thrown) => this.#explain(thrown));
  }

  async click(selector: string): Promise<void> {
    await this.#clickAt(
      await until(() => this.page.eval<{ x: number; y: number }>(MIDDLE, selector).catch(() => undefined), selector),
    );
  }

  async type(selector: string, text: string): Promise<void> {
    await this.click(selector);
    await this.page.send('Input.insertText', { text });
  }

  async enter(modifiers = 0): Promise<void> {
    const key = { key: 'Enter', code: 'Enter', windowsVirtualKeyCode: 13, modifiers };
    await this.page.send('Input.dispatchKeyEvent', { type: 'keyDown', text: '\r', ...key });
    await this.page.send('Input.dispatchKeyEvent', { type: 'keyUp', ...key });
  }

  /** Takes the result on the page that opens. Returns what it said. */
  async accept(look?: (ui: Controls) => Promise<unknown>): Promise<string> {
    const ui = new Controls(
      await this.setup.browser
        .find(({ url }) => url === extensionUrl('options.html'), 'the result')
        .catch((thrown) => this.#explain(thrown)),
    );
    await ui.shows('What you taught');
    await look?.(ui);
    const text = await ui.page.eval<string>('() => document.querySelector(".preview").innerText');
    if (text.includes('cannot be imported')) throw new Error(text);
    await ui.click('Import this profile');
    await ui.shows('can now draft');
    await ui.page.close();
    return text;
  }

  async #explain({ message }: Error): Promise<never> {
    const names = (await this.#nodes()).map(({ name }) => name?.value).filter((name) => name && name.length > 25);
    throw new Error(`${message} The page says: ${[...new Set(names)].join(' | ')}`);
  }

  async #nodes(): Promise<AxNode[]> {
    return (await this.page.send<{ nodes: AxNode[] }>('Accessibility.getFullAXTree').catch(() => ({ nodes: [] })))
      .nodes;
  }

  async #clickAt(point: { x: number; y: number }): Promise<void> {
    await this.page.send('Input.dispatchMouseEvent', { type: 'mouseMoved', ...point });
    for (const type of ['mousePressed', 'mouseReleased'])
      await this.page.send('Input.dispatchMouseEvent', { type, button: 'left', clickCount: 1, ...point });
  }
}
