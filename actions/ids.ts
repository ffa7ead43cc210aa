import * as z from 'zod';

// A tab ID is `t`, the browser's number, then that browser's serial for the tab. A ref is `e`, the same two numbers,
// then the tab's serial for the element. No serial is ever reused, and a ref alone says where to route it.
// The first two numbers delimit themselves: digits 0-h end a number, and i-z continue it.
const RADIX = 18;
const ADDRESS = /^[te]([i-z]*[0-9a-h])([i-z]*[0-9a-h])([0-9a-z]*)$/;

export const tabIdSchema = z.string().regex(/^t[0-9a-z]{1,24}$/, 'expected a tab ID from `tabs` or `open`');
export const refSchema = z.string().regex(/^e[0-9a-z]{1,32}$/, 'expected a ref from a snapshot');

function encode(value: number): string {
  let digits = (value % RADIX).toString(36);
  for (let rest = Math.floor(value / RADIX); rest > 0; rest = Math.floor(rest / RADIX)) {
    digits = (RADIX + (rest % RADIX)).toString(36) + digits;
  }
  return digits;
}

function decode(digits: string): number {
  return [...digits].reduce((value, digit) => value * RADIX + (Number.parseInt(digit, 36) % RADIX), 0);
}

export function tabId(browser: number, serial: number): string {
  return `t${encode(browser)}${encode(serial)}`;
}

/** What every ref of this tab starts with. The element's serial follows, in base 36. */
export function refPrefix(tab: string): string {
  return `e${tab.slice(1)}`;
}

export interface Address {
  browser: number;
  tab: string;
  /** The element's serial; absent in a tab ID. */
  serial?: number;
}

/** Where a tab ID or a ref points, or undefined if Postern could not have made it. */
export function addressOf(id: string): Address | undefined {
  const [, browser, tab, serial] = ADDRESS.exec(id) ?? [];
  if (!browser || !tab || id.startsWith('e') === !serial || /^0./.test(serial ?? '')) return undefined;
  return {
    browser: decode(browser),
    tab: `t${browser}${tab}`,
    serial: serial ? Number.parseInt(serial, 36) : undefined,
  };
}
