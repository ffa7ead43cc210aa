import type { Page } from './page.ts';
import { until } from './until.ts';

const CONTROL_ROLES = new Set(['button', 'textbox', 'checkbox', 'switch', 'combobox', 'radio', 'link', 'tab']);

/**
 * Scrolls to a control and returns its middle, once it has stopped moving and nothing lies over it. It then notes whether
 * the next click misses the control.
 */
const AIM = `async function () {
  this.scrollIntoView({ block: 'nearest' });
  const middle = () => {
    const { x, y, width, height } = this.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
  };
  const isOnControl = (hit) => [this, ...(this.labels ?? [])].some((element) => element.contains(hit));
  const before = middle();
  await new Promise((resolve) => { requestAnimationFrame(() => requestAnimationFrame(resolve)); setTimeout(resolve, 250); });
  const { x, y } = middle();
  if (!isOnControl(document.elementFromPoint(x, y)) || x !== before.x || y !== before.y) return undefined;
  globalThis.hasMissed = false;
  const note = ({ target }) => { globalThis.hasMissed = this.isConnected && !isOnControl(target); };
  addEventListener('click', note, { capture: true, once: true });
  return { x, y };
}`;

/** One real click. False if it missed: Chrome's bar about debugging comes and goes at any moment, and the page moves with it. */
async function clickAt(page: Page, point: Point): Promise<boolean> {
  const press = { ...point, button: 'left', clickCount: 1 };
  await page.send('Input.dispatchMouseEvent', { type: 'mousePressed', ...press });
  // The click may close the page.
  await page.send('Input.dispatchMouseEvent', { type: 'mouseReleased', ...press }).catch(() => {});
  return !(await page.eval('() => globalThis.hasMissed').catch(() => false));
}

type Point = { x: number; y: number };

interface AxNode {
  ignored: boolean;
  backendDOMNodeId: number;
  role?: { value: string };
  name?: { value?: string };
  properties?: { name: string; value: { value?: unknown } }[];
}

function stateOf(node: AxNode, name: string): unknown {
  return node.properties?.find((property) => property.name === name)?.value.value;
}

/** A page's controls, found by accessible name and worked with real input. Each method waits for its control. */
export class Controls {
  constructor(readonly page: Page) {}

  text(): Promise<string> {
    return this.page.eval('() => document.body?.innerText ?? ""');
  }

  /** Waits until the page shows these words. */
  async shows(words: string): Promise<void> {
    let shown = '';
    await until(async () => {
      shown = await this.text();
      return shown.includes(words);
    }, `"${words}"`).catch((error: Error) => {
      throw new Error(`${error.message} The page shows: ${shown}`);
    });
  }

  /** `nth` chooses among the enabled controls of that name. */
  async click(name: string, nth = 0): Promise<void> {
    await until(() => this.tryClick(name, nth), `"${name}" to be clickable`);
  }

  /** One attempt, with no waiting. Returns whether the click landed. */
  async tryClick(name: string, nth = 0): Promise<boolean> {
    const node = await this.#enabled(name, nth);
    const point = node && (await this.#aim(node));
    return point !== undefined && clickAt(this.page, point);
  }

  /** Replaces a field's text. */
  async type(name: string, text: string): Promise<void> {
    await this.focus(name);
    await this.page.eval('() => document.activeElement.select?.()');
    await this.page.send('Input.insertText', { text });
  }

  async isChecked(name: string): Promise<boolean> {
    return stateOf(await this.#find(name), 'checked') === 'true';
  }

  async check(name: string, on: boolean): Promise<void> {
    if ((await this.isChecked(name)) === on) return;
    await this.click(name);
    const isSet = (node?: AxNode): boolean => !node || (stateOf(node, 'checked') === 'true') === on;
    await until(async () => isSet((await this.#named(name))[0]), `"${name}" to be ${on ? 'on' : 'off'}`);
  }

  /** Waits until an enabled control has this name. */
  async offers(name: string): Promise<void> {
    await this.#find(name);
  }

  async #named(name: string): Promise<AxNode[]> {
    const { nodes } = await this.page.send<{ nodes: AxNode[] }>('Accessibility.getFullAXTree');
    return nodes.filter(
      (node) => !node.ignored && CONTROL_ROLES.has(node.role?.value ?? '') && node.name?.value?.trim() === name,
    );
  }

  async #enabled(name: string, nth = 0): Promise<AxNode | undefined> {
    return (await this.#named(name)).filter((node) => !stateOf(node, 'disabled'))[nth];
  }

  #find(name: string): Promise<AxNode> {
    return until(() => this.#enabled(name), `"${name}"`);
  }

  async focus(name: string): Promise<void> {
    await this.page.send('DOM.focus', { backendNodeId: (await this.#find(name)).backendDOMNodeId });
  }

  async #aim({ backendDOMNodeId: backendNodeId }: AxNode): Promise<Point | undefined> {
    const { object } = await this.page.send<{ object: { objectId: string } }>('DOM.resolveNode', { backendNodeId });
    const { result } = await this.page.send<{ result: { value?: Point } }>('Runtime.callFunctionOn', {
      objectId: object.objectId,
      functionDeclaration: AIM,
      awaitPromise: true,
      returnByValue: true,
    });
    return result.value;
  }
}
