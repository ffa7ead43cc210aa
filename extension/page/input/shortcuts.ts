// The shortcuts and clipboard events through which an editor works on all its text, drawn or not. They are scripted
// events, so the system's clipboard is never touched.

const SLIDER_KEYS = { PageUp: 33, PageDown: 34, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 };
const KEY_CODES = { a: 65, y: 89, z: 90, Backspace: 8, End: 35, Home: 36, ...SLIDER_KEYS };
export type SliderKey = keyof typeof SLIDER_KEYS;
export const EVENT_INIT = { bubbles: true, cancelable: true, composed: true };

function stroke(target: Element, key: string, keyCode: number, modifiers: KeyboardEventInit): boolean {
  const code = key.length === 1 ? `Key${key.toUpperCase()}` : key;
  const init = { key, code, keyCode, which: keyCode, ...modifiers, ...EVENT_INIT };
  const isTaken = !target.dispatchEvent(new KeyboardEvent('keydown', init));
  target.dispatchEvent(new KeyboardEvent('keyup', init));
  return isTaken;
}

/** Says whether the page took the key. */
export function pressKey(target: Element, key: 'Backspace' | SliderKey): boolean {
  return stroke(target, key, KEY_CODES[key], {});
}

const isMac = (): boolean => navigator.platform.startsWith('Mac');

/**
 * In a Vim key map Ctrl+A adds one to a number, and no key map edits on the keys that go to the ends of a text. So only
 * an editor that knows none of those gets Ctrl+A. `foreign` is one that has keys of its own, and not the usual ones.
 */
export function pressSelectAll(target: Element): 'taken' | 'ignored' | 'foreign' {
  const press = (key: 'Home' | 'End', modifiers = {}): boolean => stroke(target, key, KEY_CODES[key], modifiers);
  if (!isMac() && press('Home', { ctrlKey: true }))
    return press('End', { ctrlKey: true, shiftKey: true }) ? 'taken' : 'foreign';
  if (!isMac() && press('Home')) return 'foreign';
  return pressShortcut(target, 'a') ? 'taken' : 'ignored';
}

/** With Ctrl, or Command on macOS. Says whether the page took it. */
export function pressShortcut(target: Element, key: 'a' | 'y' | 'z', shiftKey = false): boolean {
  const modifier = isMac() ? { metaKey: true } : { ctrlKey: true };
  return stroke(target, shiftKey ? key.toUpperCase() : key, KEY_CODES[key], { ...modifier, shiftKey });
}

/** What the page puts on the clipboard for its selection. */
export function offerCopy(target: Element): DataTransfer {
  const clipboardData = new DataTransfer();
  target.dispatchEvent(new ClipboardEvent('copy', { clipboardData, ...EVENT_INIT }));
  return clipboardData;
}

export function transferOf(text: string, html?: string): DataTransfer {
  const transfer = new DataTransfer();
  transfer.setData('text/plain', text);
  if (html) transfer.setData('text/html', html);
  return transfer;
}

/** Says whether the page took the paste. */
export function offerPaste(target: Element, text: string, html?: string): boolean {
  return !target.dispatchEvent(new ClipboardEvent('paste', { clipboardData: transferOf(text, html), ...EVENT_INIT }));
}
