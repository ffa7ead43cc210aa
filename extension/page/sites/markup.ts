// Reads a body's HTML. Its nodes may belong to an editor's frame or to a parsed string, so nothing uses `instanceof`.
import type { MarkupNotes } from '../../../actions/payload.ts';
import type { SiteProfile } from '../../../actions/profile.ts';

const BLOCK = /^(address|article|blockquote|d[dlt]|div|figure|footer|h[1-6r]|header|li|[ou]l|p|pre|section|table|tr)$/;
const NOT_TEXT = /^(script|style|template|title)$/;
const SMALLEST_PX = 4;
const FAINTEST = 0.1;
const LEAST_CONTRAST = 24;

export function isElement(node: Node): node is HTMLElement {
  return node.nodeType === Node.ELEMENT_NODE;
}

function isRendered(element: Element): boolean {
  return element.isConnected && element.ownerDocument.defaultView !== null;
}

function styleOf(element: HTMLElement): CSSStyleDeclaration {
  return isRendered(element) ? getComputedStyle(element) : (element.style ?? document.createElement('i').style);
}

function textOfImage(image: Element, emoji: string | undefined): string {
  const shortcode = [...image.attributes].find(({ value }) => /^(:[\w+'-]+:)+$/.test(value))?.value;
  return (emoji && image.getAttribute(emoji)) || shortcode || (image.getAttribute('alt') ?? '');
}

/** One line for each block and `<br>`, hidden text included, since that is sent too. */
export function plainText(nodes: Iterable<Node>, emoji?: string): string {
  const pieces: string[] = [];
  const atLineStart = (): boolean => pieces.at(-1)?.endsWith('\n') ?? true;
  const add = (text: string): unknown => text && pieces.push(text);

  function walk(node: Node, keepsSpaces: boolean): void {
    if (node.nodeType === Node.TEXT_NODE) {
      const text = node.nodeValue ?? '';
      add(keepsSpaces ? text : text.replace(/[ \t\r\n]+/g, ' ').replace(atLineStart() ? /^ / : /^$/, ''));
    }
    if (!isElement(node) || NOT_TEXT.test(node.localName)) return;
    const isBlock = BLOCK.test(node.localName);
    if (node.localName === 'br' || (isBlock && !atLineStart())) add('\n');
    if (node.localName === 'img') add(textOfImage(node, emoji));
    if (node.matches('td + td, th + td')) add(' ');
    const keeps = node.localName === 'pre' || /^(pre$|pre-wrap|break-spaces)/.test(styleOf(node).whiteSpace);
    for (const child of node.childNodes) walk(child, keepsSpaces || keeps);
    if (isBlock && !atLineStart()) add('\n');
  }
  for (const node of nodes) walk(node, false);
  return pieces.join('').replaceAll('\u00a0', ' ').replaceAll('\ufeff', '').trimEnd();
}

/** What is left of a text once a site has had its way with spaces, markdown and emoji. */
export function essence(text: string): string {
  return text.replace(/:[a-z\d_+-]+:|[\s*_~`>•\p{Cf}\p{Extended_Pictographic}\p{Emoji_Modifier}-]|\ufe0f/gu, '');
}

function channelsOf(colour: string): number[] | undefined {
  const pen = new OffscreenCanvas(1, 1).getContext('2d');
  if (!colour || !pen) return undefined;
  pen.fillStyle = colour;
  pen.fillRect(0, 0, 1, 1);
  return [...pen.getImageData(0, 0, 1, 1).data];
}

/** Judged against the markup's own background, or else white: the reader will not have the editor's theme. */
function blendsIn(element: HTMLElement, body: Element): boolean {
  const ink = channelsOf(element.style?.color || element.getAttribute('color') || '');
  if (!ink) return false;
  let paper: number[] | undefined;
  for (let at: HTMLElement | null = element; at && at !== body && !paper?.[3]; at = at.parentElement) {
    paper = channelsOf(at.style?.backgroundColor || at.getAttribute('bgcolor') || '');
  }
  const behind = paper?.[3] ? paper : [255, 255, 255];
  const alike = [0, 1, 2].every((index) => Math.abs((ink[index] ?? 0) - (behind[index] ?? 0)) < LEAST_CONTRAST);
  return alike || (ink[3] ?? 0) < 255 * FAINTEST;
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
    if (NOT_TEXT.test(child.localName)) return child.textContent.trim();
    return hides(child as HTMLElement, body) ? plainText([child]) : hiddenTexts(child, body);
  });
}

function commentsIn(body: Element): string[] {
  const walker = body.ownerDocument.createTreeWalker(body, NodeFilter.SHOW_COMMENT);
  const comments: string[] = [];
  while (walker.nextNode()) comments.push(walker.currentNode.nodeValue?.trim() ?? '');
  return comments.filter(Boolean);
}

function imagesOf(element: Element): string[] {
  const inStyle = [...(element.getAttribute('style') ?? '').matchAll(/url\(\s*['"]?([^'")]+)/gi)].map(([, url]) => url);
  const inAttributes = ['src', 'srcset', 'background', 'poster'].map((name) => element.getAttribute(name));
  return [...inAttributes, ...inStyle].flatMap((url) => url?.replace(/^(data:[^,;]*)[\s\S]*/, '$1') || []);
}

/** What the plain text of these bodies does not show. A mention counts as a link to whom it means. */
export function markupNotes(bodies: Element[], { mention, emoji }: SiteProfile['composer']['body']): MarkupNotes {
  const elements = bodies.flatMap((body) => [...body.querySelectorAll('*')]);
  const links = elements.flatMap((element) => {
    const target = element.getAttribute(mention && element.matches(mention.selector) ? mention.attribute : 'href');
    return target === null ? [] : { text: plainText([element]), target };
  });
  const hiddenText = bodies.flatMap((body) => [...hiddenTexts(body, body), ...commentsIn(body)]);
  const images = elements.filter((element) => !emoji || !element.hasAttribute(emoji)).flatMap(imagesOf);
  return { links, images, hiddenText };
}
