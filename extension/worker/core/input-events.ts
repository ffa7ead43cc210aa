// Gestures and keys as DevTools commands. `input.ts` sends them.
import type { KEYS, Modifier } from '../../../actions/tools/acting.ts';
import type { Point } from '../../shared/geometry.ts';
import type { CdpParams, InputCommand } from '../platform/cdp.ts';

export type PointerGesture = 'click' | 'double' | 'context' | 'hover' | 'grab';
type NamedKey = (typeof KEYS)[number];
/** A named key, or one letter or digit. */
export type Key = string;

const BITS: Record<Modifier, number> = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };

/** On macOS, editing keys work through commands that the system would add. */
const KEY_CODES: Record<NamedKey, { keyCode: number; text?: string; onMac?: string }> = {
  Enter: { keyCode: 13, text: '\r' },
  Space: { keyCode: 32, text: ' ' },
  Tab: { keyCode: 9 },
  Escape: { keyCode: 27 },
  Backspace: { keyCode: 8, onMac: 'deleteBackward' },
  Delete: { keyCode: 46, onMac: 'deleteForward' },
  ArrowUp: { keyCode: 38, onMac: 'moveUp' },
  ArrowDown: { keyCode: 40, onMac: 'moveDown' },
  ArrowLeft: { keyCode: 37, onMac: 'moveLeft' },
  ArrowRight: { keyCode: 39, onMac: 'moveRight' },
  Home: { keyCode: 36 },
  End: { keyCode: 35 },
  PageUp: { keyCode: 33 },
  PageDown: { keyCode: 34 },
};

/** Node has no `navigator`. */
function isMac(): boolean {
  return globalThis.navigator?.userAgent.includes('Macintosh');
}

function bitsOf(modifiers: readonly Modifier[]): number {
  return modifiers.reduce((bits, modifier) => bits | BITS[modifier], 0);
}

export function mouse(
  type: 'mouseMoved' | 'mousePressed' | 'mouseReleased',
  { x, y }: Point,
  more?: object,
): ['Input.dispatchMouseEvent', CdpParams<'Input.dispatchMouseEvent'>] {
  return ['Input.dispatchMouseEvent', { type, x, y, ...more }];
}

export const LEFT_HELD = { button: 'left', buttons: 1, force: 0.5 } as const;

export function gestureEvents(
  gesture: PointerGesture,
  at: Point,
  keys: readonly Modifier[],
  withNewTabKey = false,
): InputCommand[] {
  const modifiers = bitsOf(withNewTabKey ? [isMac() ? 'Meta' : 'Control'] : keys);
  const held = gesture === 'context' ? { ...LEFT_HELD, button: 'right', buttons: 2 } : LEFT_HELD;
  const click = (clickCount: number): InputCommand[] => [
    mouse('mousePressed', at, { ...held, clickCount, modifiers }),
    mouse('mouseReleased', at, { button: held.button, clickCount, modifiers }),
  ];
  const presses = {
    hover: [],
    grab: click(1).slice(0, 1),
    click: click(1),
    context: click(1),
    double: [...click(1), ...click(2)],
  };
  return [mouse('mouseMoved', at, { modifiers: bitsOf(keys) }), ...presses[gesture]];
}

function stroke(identity: object, down: { text?: string; commands?: string[] }): InputCommand[] {
  return [
    ['Input.dispatchKeyEvent', { type: down.text ? 'keyDown' : 'rawKeyDown', ...identity, ...down }],
    ['Input.dispatchKeyEvent', { type: 'keyUp', ...identity }],
  ];
}

/** An event with no native key code ends in the page, so Chrome's own shortcuts never see it. */
export function keyEvents(key: Key, held: readonly Modifier[]): InputCommand[] {
  const modifiers = bitsOf(held);
  if (key.length === 1) {
    const capital = key.toUpperCase();
    const code = `${/\d/.test(key) ? 'Digit' : 'Key'}${capital}`;
    const shown = held.includes('Shift') ? capital : key.toLowerCase();
    return stroke({ key: shown, code, windowsVirtualKeyCode: capital.charCodeAt(0), modifiers }, {});
  }
  const { keyCode, text, onMac } = KEY_CODES[key as NamedKey];
  const identity = { key: key === 'Space' ? ' ' : key, code: key, windowsVirtualKeyCode: keyCode, modifiers };
  if (held.some((modifier) => modifier !== 'Shift')) return stroke(identity, {});
  const selects = modifiers !== 0 && onMac?.startsWith('move');
  return stroke(identity, { text, commands: isMac() && onMac ? [selects ? `${onMac}AndModifySelection` : onMac] : [] });
}

/** The keys of one printable character. */
export function characterEvents(character: string): InputCommand[] {
  const keyCode = /^[a-z0-9 ]$/i.test(character) ? character.toUpperCase().charCodeAt(0) : 0;
  return stroke({ key: character, windowsVirtualKeyCode: keyCode }, { text: character });
}

/** Lets go of a drag where it was picked up, with no click. */
export function cancelDragEvents(home: Point): InputCommand[] {
  const release = mouse('mouseReleased', home, { button: 'left', clickCount: 0 });
  const goHome = mouse('mouseMoved', home, LEFT_HELD);
  // A list that sorts as it is dragged over takes its item back only while the drag lasts.
  return [goHome, goHome, ['Input.cancelDragging', undefined], goHome, release];
}
