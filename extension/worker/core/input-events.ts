// Gestures and keys as DevTools commands. `input.ts` sends them.
import type { KEYS } from '../../../actions/tools/acting.ts';
import type { Point } from '../../shared/geometry.ts';
import type { CdpParams, InputCommand } from '../platform/cdp.ts';

export type PointerGesture = 'click' | 'double' | 'context' | 'hover' | 'grab';
export type Key = (typeof KEYS)[number];

const [CONTROL, META] = [2, 4];

/** On macOS, editing keys work through commands that the system would add. */
const KEY_CODES: Record<Key, { keyCode: number; text?: string; onMac?: string }> = {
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

export function mouse(
  type: 'mouseMoved' | 'mousePressed' | 'mouseReleased',
  { x, y }: Point,
  more?: object,
): ['Input.dispatchMouseEvent', CdpParams<'Input.dispatchMouseEvent'>] {
  return ['Input.dispatchMouseEvent', { type, x, y, ...more }];
}

export const LEFT_HELD = { button: 'left', buttons: 1, force: 0.5 } as const;

export function gestureEvents(gesture: PointerGesture, at: Point, withNewTabKey = false): InputCommand[] {
  const modifiers = withNewTabKey ? (isMac() ? META : CONTROL) : 0;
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
  return [mouse('mouseMoved', at), ...presses[gesture]];
}

function stroke(identity: object, down: { text?: string; commands?: string[] }): InputCommand[] {
  return [
    ['Input.dispatchKeyEvent', { type: down.text ? 'keyDown' : 'rawKeyDown', ...identity, ...down }],
    ['Input.dispatchKeyEvent', { type: 'keyUp', ...identity }],
  ];
}

export function keyEvents(key: Key): InputCommand[] {
  const { keyCode, text, onMac } = KEY_CODES[key];
  const identity = { key: key === 'Space' ? ' ' : key, code: key, windowsVirtualKeyCode: keyCode };
  return stroke(identity, { text, commands: isMac() && onMac ? [onMac] : [] });
}

/** The keys of one printable character. */
export function characterEvents(character: string): InputCommand[] {
  const keyCode = /^[a-z0-9 ]$/i.test(character) ? character.toUpperCase().charCodeAt(0) : 0;
  return stroke({ key: character, windowsVirtualKeyCode: keyCode }, { text: character });
}

/** Lets go of a drag where it was picked up, with no click. */
export function cancelDragEvents(home: Point): InputCommand[] {
  const release = mouse('mouseReleased', home, { button: 'left', clickCount: 0 });
  return [['Input.cancelDragging', undefined], mouse('mouseMoved', home, LEFT_HELD), release];
}
