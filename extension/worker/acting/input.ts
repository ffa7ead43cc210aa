// Gestures and keys as DevTools commands.
import type { KEYS } from '../../../actions/tools/acting.ts';
import type { Point } from '../../page/dom/boxes.ts';

export type Step = [method: string, params: object];
export type PointerGesture = 'click' | 'double' | 'context' | 'hover' | 'grab';
export type Key = (typeof KEYS)[number];

const IS_MAC = navigator.userAgent.includes('Macintosh');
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

export function mouse(type: 'mouseMoved' | 'mousePressed' | 'mouseReleased', { x, y }: Point, more?: object): Step {
  return ['Input.dispatchMouseEvent', { type, x, y, ...more }];
}

export const LEFT_HELD = { button: 'left', buttons: 1, force: 0.5 };

export function gestureSteps(gesture: PointerGesture, at: Point, withNewTabKey = false): Step[] {
  const modifiers = withNewTabKey ? (IS_MAC ? META : CONTROL) : 0;
  const held = gesture === 'context' ? { ...LEFT_HELD, button: 'right', buttons: 2 } : LEFT_HELD;
  const click = (clickCount: number): Step[] => [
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

function stroke(identity: object, down: { text?: string; commands?: string[] }): Step[] {
  return [
    ['Input.dispatchKeyEvent', { type: down.text ? 'keyDown' : 'rawKeyDown', ...identity, ...down }],
    ['Input.dispatchKeyEvent', { type: 'keyUp', ...identity }],
  ];
}

export function keySteps(key: Key): Step[] {
  const { keyCode, text, onMac } = KEY_CODES[key];
  const identity = { key: key === 'Space' ? ' ' : key, code: key, windowsVirtualKeyCode: keyCode };
  return stroke(identity, { text, commands: IS_MAC && onMac ? [onMac] : [] });
}

/** The keys of one printable character. */
export function characterSteps(character: string): Step[] {
  const keyCode = /^[a-z0-9 ]$/i.test(character) ? character.toUpperCase().charCodeAt(0) : 0;
  return stroke({ key: character, windowsVirtualKeyCode: keyCode }, { text: character });
}
