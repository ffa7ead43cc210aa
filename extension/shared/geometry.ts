// Boxes and points, in CSS pixels.

/** In CSS pixels from the corner of this document's viewport. */
export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface Point {
  x: number;
  y: number;
}

export const EVERYWHERE: Box = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };

export function intersect(a: Box, b: Box): Box {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/** Whether the boxes share more than `least` pixels each way. */
export function overlaps(a: Box, b: Box, least = 0): boolean {
  return (
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > least &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > least
  );
}

export function encloses(outer: Box, inner: Box): boolean {
  const slack = 1;
  return (
    outer.left <= inner.left + slack &&
    outer.top <= inner.top + slack &&
    outer.right >= inner.right - slack &&
    outer.bottom >= inner.bottom - slack
  );
}

/** `across` and `down` run from 0 to 1. */
export function pointIn({ left, top, right, bottom }: Box, across = 0.5, down = 0.5): Point {
  return { x: left + (right - left) * across, y: top + (bottom - top) * down };
}

/** Channels from 0 to 255, and alpha from 0 to 1. */
export type Colour = readonly [red: number, green: number, blue: number, alpha: number];
