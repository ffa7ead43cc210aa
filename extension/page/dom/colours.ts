// Parses and blends CSS colours.
import type { Colour } from '../../shared/geometry.ts';

export const WHITE: Colour = [255, 255, 255, 1];
const RGB = /^rgba?\(([\d.]+), ([\d.]+), ([\d.]+)(?:, ([\d.]+))?\)$/;
const MAX_REMEMBERED = 2000;
/** The greatest difference in any channel that the eye still misses. */
const UNSEEN_DIFFERENCE = 12;
const parsed = new Map<string, Colour>();

/** Computed styles keep newer colour spaces as written, so let a canvas convert them. */
function paintAndRead(css: string): Colour {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  if (!canvas) return [0, 0, 0, 1];
  canvas.fillStyle = css;
  canvas.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0, alpha = 255] = canvas.getImageData(0, 0, 1, 1).data;
  return [red, green, blue, alpha / 255];
}

export function parseColour(css: string): Colour {
  let colour = parsed.get(css);
  if (!colour) {
    const [matched, red, green, blue, alpha = 1] = RGB.exec(css) ?? [];
    colour = matched ? [Number(red), Number(green), Number(blue), Number(alpha)] : paintAndRead(css);
    if (parsed.size >= MAX_REMEMBERED) parsed.clear();
    parsed.set(css, colour);
  }
  return colour;
}

/** `top` painted over an opaque `background`. */
export function blend(top: Colour, background: Colour): Colour {
  const mix = (channel: 0 | 1 | 2): number => top[channel] * top[3] + background[channel] * (1 - top[3]);
  return [mix(0), mix(1), mix(2), 1];
}

export function standsOut(foreground: Colour, opacity: number, background: Colour): boolean {
  const difference = Math.max(
    Math.abs(foreground[0] - background[0]),
    Math.abs(foreground[1] - background[1]),
    Math.abs(foreground[2] - background[2]),
  );
  return difference * foreground[3] * opacity > UNSEEN_DIFFERENCE;
}
