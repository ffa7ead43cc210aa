import type { Page } from './page.ts';

export interface Point {
  x: number;
  y: number;
}

const WATCH = `() => {
  globalThis.fellShort = false;
  const note = ({ clientY }) => { globalThis.fellShort = clientY >= innerHeight; };
  addEventListener('click', note, { capture: true, once: true });
}`;

/**
 * One real click. False if it fell below the viewport, and so on nothing: Chrome's bar about debugging takes its share
 * of a new tab only after the page has loaded.
 */
export async function clickAt(page: Page, point: Point): Promise<boolean> {
  const press = { ...point, button: 'left', clickCount: 1 };
  await Promise.all([page.eval(WATCH), page.send('Input.dispatchMouseEvent', { type: 'mousePressed', ...press })]);
  // The click may close the page.
  await page.send('Input.dispatchMouseEvent', { type: 'mouseReleased', ...press }).catch(() => {});
  return !(await page.eval('() => globalThis.fellShort').catch(() => false));
}
