// The shortcuts and clipboard events through which an editor works on all its text, drawn or not. They are scripted
// events, so the system's clipboard is never touched.

const KEY_CODES = { a: 65, y: 89, z: 90, Backspace: 8, ArrowLeft: 37, ArrowRight: 39 };
export const EVENT_INIT = { bubbles: true, cancelable: true, composed: true };

function stroke(target: Element, key: string, keyCode: number, modifiers: KeyboardEventInit): boolean {
  const code = key.length === 1 ? `Key${key.toUpperCase()}` : key;
  const init = { key, code, keyCode, which: keyCode, ...modifiers, ...EVENT_INIT };
  const isTaken = !target.dispatchEvent(new KeyboardEvent('keydown', init));
  target.dispatchEvent(new KeyboardEvent('keyup', init));
  return isTaken;
}

/** Says whether the page took the key. */
export function pressKey(target: Element, key: 'Backspace' | 'ArrowLeft' | 'ArrowRight'): boolean {
  return stroke(target, key, KEY_CODES[key], {});
}

/** With Ctrl, or Command on macOS. Says whether the page took it. */
export function pressShortcut(target: Element, key: 'a' | 'y' | 'z', shiftKey = false): boolean {
  const modifier = navigator.platform.startsWith('Mac') ? { metaKey: true } : { ctrlKey: true };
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
