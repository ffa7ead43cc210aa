// Reads a body's HTML. Its nodes may belong to an editor's frame or to a parsed string, so nothing uses `instanceof`.

import type { MarkupNotes } from '../../../actions/payload.ts';
import type { SiteProfile } from '../../../actions/profile.ts';
import type { Colour } from '../../shared/geometry.ts';
import { parseColour, WHITE } from '../dom/colours.ts';
import { NOT_TEXT, plainText, styleOf } from '../dom/plain-text.ts';
import { nodesIn } from '../dom/tree.ts';

const SMALLEST_PX = 4;
const FAINTEST = 0.1;
const LEAST_CONTRAST = 24;

/** Chats turn these into emoji, as they are typed or as they are sent. */
const EMOTICON = /(?<!\S)(?:>?[:;=]['o-]?[()DPpbOo|/\\*>]|[()D]:|8-?\)|<\/?3)(?![^\s.,!?])/g;

/** What is left of a text once a site has had its way with spaces, markdown and emoji. */
export function normalizeBody(text: string): string {
  return text
    .replace(EMOTICON, '')
    .replace(/:[a-z\d_+-]+:|[\s*_~`>•\p{Cf}\p{Extended_Pictographic}\p{Emoji_Modifier}-]|\ufe0f/gu, '');
}

/** Judged against the markup's own background, or else white: the reader will not have the editor's theme. */
function blendsIn(element: HTMLElement, body: Element): boolean {
  const colour = element.style?.color || element.getAttribute('color');
  if (!colour) return false;
  let background: Colour | undefined;
  for (let at: HTMLElement | null = element; at && at !== body && !background?.[3]; at = at.parentElement) {
    background = parseColour(at.style?.backgroundColor || at.getAttribute('bgcolor') || 'transparent');
  }
  const [foreground, behind] = [parseColour(colour), background?.[3] ? background : WHITE];
  const alike = ([0, 1, 2] as const).every((index) => Math.abs(foreground[index] - behind[index]) < LEAST_CONTRAST);
  return alike || foreground[3] < FAINTEST;
}

function hides(element: HTMLElement, body: Element): boolean {
  const style = styleOf(element);
  const { display, visibility, opacity, fontSize, overflow, height, maxHeight, width } = style;
  const isBelow = (limit: number, ...values: string[]): boolean =>
    values.some((value) => /^-?[\d.]+(px|pt)?$|^0[a-z%]+$/.test(value) && Number.parseFloat(value) < limit);
  return (
    Boolean(element.hidden) ||
    display === 'none' ||
    /hidden|collapse/.test(visibility) ||
    isBelow(FAINTEST, opacity) ||
    isBelow(SMALLEST_PX, fontSize) ||
    (/hidden|clip/.test(overflow) && isBelow(SMALLEST_PX, height, maxHeight, width)) ||
    isBelow(-500, style.left, style.top, style.textIndent, style.marginLeft) ||
    blendsIn(element, body)
  );
}

function hiddenTexts(element: Element, body: Element): string[] {
  return [...element.children].flatMap((child) => {
    if (!child.textContent?.trim()) return [];
    if (child.matches(NOT_TEXT)) return child.textContent.trim();
    return hides(child as HTMLElement, body) ? plainText([child]) : hiddenTexts(child, body);
  });
}

function imagesOf(element: Element): string[] {
  const inStyle = [...(element.getAttribute('style') ?? '').matchAll(/url\(\s*['"]?([^'")]+)/gi)].map(([, url]) => url);
  const inAttributes = ['src', 'srcset', 'background', 'poster'].map((name) => element.getAttribute(name));
  return [...inAttributes, ...inStyle].flatMap((url) => url?.replace(/^(data:[^,;]*)[\s\S]*/, '$1') || []);
}

/** What the plain text of these bodies does not show. A mention counts as a link to whom it means. */
export function markupNotes(bodies: Element[], { mention, link, emoji }: SiteProfile['composer']['body']): MarkupNotes {
  const elements = bodies.flatMap((body) => [...body.querySelectorAll('*')]);
  const links = elements.flatMap((element) => {
    const target = element.getAttribute(
      [mention, link].find((hook) => hook && element.matches(hook.selector))?.attribute ?? 'href',
    );
    return target === null ? [] : { text: plainText([element]), target };
  });
  const commentsIn = (body: Element): string[] =>
    nodesIn(body, NodeFilter.SHOW_COMMENT).flatMap(({ nodeValue }) => nodeValue?.trim() || []);
  const hiddenText = bodies.flatMap((body) => [...hiddenTexts(body, body), ...commentsIn(body)]);
  const images = elements.filter((element) => !emoji || !element.hasAttribute(emoji)).flatMap(imagesOf);
  return { links, images, hiddenText };
}
