import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Controls } from '../../cli/browser/controls.ts';
import type { Page } from '../../cli/browser/page.ts';

const require = createRequire(import.meta.url);
const AXE = readFileSync(require.resolve('axe-core/axe.min.js'), 'utf8');
const KEYS = {
  Tab: { windowsVirtualKeyCode: 9 },
  Enter: { windowsVirtualKeyCode: 13, text: '\r' },
  ' ': { windowsVirtualKeyCode: 32, text: ' ' },
};
const MOST_TABS = 120;

const VIOLATIONS = `async () => (await axe.run({ resultTypes: ['violations'] })).violations
  .flatMap(({ id, nodes }) => nodes.map(({ html }) => id + ': ' + html))`;

/** The controls that the focus has not been on, and those on which it did not show. */
const UNREACHED = `() => [...document.querySelectorAll('button, input, select, textarea, summary, a[href]')]
  .filter((control) => !control.disabled && control.checkVisibility({ visibilityProperty: true }))
  .filter((control) => !globalThis.reached.has(control))
  .map((control) => control.outerHTML)`;

const NOTE_FOCUS = `() => {
  globalThis.reached = new Set();
  document.onkeyup = () => {
    if (getComputedStyle(document.activeElement).outlineStyle !== 'none') reached.add(document.activeElement);
  };
}`;

const FOCUSED_NAME = `() => {
  const control = document.activeElement;
  return (control.ariaLabel ?? control.labels?.[0]?.innerText ?? control.innerText).trim();
}`;

export async function press(page: Page, key: keyof typeof KEYS): Promise<void> {
  await page.send('Input.dispatchKeyEvent', { type: 'keyDown', key, ...KEYS[key] });
  await page.send('Input.dispatchKeyEvent', { type: 'keyUp', key, ...KEYS[key], text: undefined });
}

/** Past the last control the focus goes round by way of the browser, which races with the next key. */
async function focusTop(page: Page): Promise<void> {
  await page.send('Emulation.setFocusEmulationEnabled', { enabled: true });
  await page.eval('() => Object.assign(document.body, { tabIndex: -1 }).focus()');
}

/** Presses Tab until the control with this name has the focus. */
export async function tabTo(ui: Controls, name: string): Promise<void> {
  await ui.offers(name);
  await focusTop(ui.page);
  for (let presses = 0; presses < MOST_TABS; presses++) {
    await press(ui.page, 'Tab');
    if ((await ui.page.eval(FOCUSED_NAME)) === name) return;
  }
  throw new Error(`Tab never reached "${name}".`);
}

async function unreachedByTab(page: Page): Promise<string[]> {
  await focusTop(page);
  await page.eval(NOTE_FOCUS);
  let unreached = await page.eval<string[]>(UNREACHED);
  for (let presses = 0; presses < MOST_TABS && unreached.length > 0; presses++) {
    await press(page, 'Tab');
    unreached = await page.eval<string[]>(UNREACHED);
  }
  return unreached;
}

/** With `SCREENSHOTS=folder`, keeps a picture of each screen that is audited. */
export async function keepPicture(page: Page, name: string): Promise<void> {
  const folder = process.env.SCREENSHOTS;
  if (!folder) return;
  // Chrome will not draw a popup larger than it is.
  const captureBeyondViewport = !name.startsWith('popup');
  const { data } = await page.send<{ data: string }>('Page.captureScreenshot', { captureBeyondViewport });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${name}.png`), data, 'base64');
}

/** The screen passes axe-core in light and dark, does not scroll sideways, and Tab reaches every control, visibly. */
export async function audit({ page }: Controls, name: string): Promise<void> {
  if (await page.eval('() => !globalThis.axe')) await page.send('Runtime.evaluate', { expression: AXE });
  for (const value of ['dark', 'light']) {
    await page.send('Emulation.setEmulatedMedia', { features: [{ name: 'prefers-color-scheme', value }] });
    await keepPicture(page, `${name}-${value}`);
    expect(await page.eval(VIOLATIONS), `${name}, ${value}`).toEqual([]);
  }
  expect(await page.eval('() => document.documentElement.scrollWidth - innerWidth'), name).toBeLessThanOrEqual(0);
  expect(await unreachedByTab(page), name).toEqual([]);
}

/** As `audit`, and again in a window 420 pixels wide. */
export async function auditWideAndNarrow(ui: Controls, name: string): Promise<void> {
  await audit(ui, name);
  await ui.page.send('Emulation.setDeviceMetricsOverride', {
    width: 420,
    height: 800,
    deviceScaleFactor: 1,
    mobile: false,
  });
  await audit(ui, `${name}-narrow`);
  await ui.page.send('Emulation.clearDeviceMetricsOverride');
}

/** Markup that leaves a trace if it is ever parsed. */
export const MARKUP = '<img src=x class=planted><b class=planted>bold</b>';

export async function expectStaysText(ui: Controls, times = 1): Promise<void> {
  await expect.poll(async () => (await ui.text()).split(MARKUP).length - 1).toBeGreaterThanOrEqual(times);
  expect(await ui.page.eval('() => document.querySelectorAll(".planted").length')).toBe(0);
}
