// The one walker for markup as the text that it stands for, seen or not. Its nodes may belong to an editor's frame or
// to a parsed string, so nothing here uses `instanceof`.

const BLOCK = /^(address|article|blockquote|d[dlt]|div|figure|footer|h[1-6r]|header|li|[ou]l|p|pre|section|table|tr)$/;
export const NOT_TEXT = 'script, style, template, title';

/** Computed where the element is in a page, and otherwise inline. */
export function styleOf(element: HTMLElement): CSSStyleDeclaration {
  const isInPage = element.isConnected && element.ownerDocument.defaultView !== null;
  return isInPage ? getComputedStyle(element) : (element.style ?? document.createElement('i').style);
}

/** One line for each block and `<br>`. `innerText` would double the break between paragraphs. */
function textOf(nodes: Iterable<Node>, textOfImage: (image: Element) => string): string {
  const pieces: string[] = [];
  const atLineStart = (): boolean => pieces.at(-1)?.endsWith('\n') ?? true;
  const add = (text: string): unknown => text && pieces.push(text);

  function walk(node: Node, keepsSpaces: boolean): void {
    if (node.nodeType === Node.TEXT_NODE) {
      const text = node.nodeValue ?? '';
      add(keepsSpaces ? text : text.replace(/[ \t\r\n]+/g, ' ').replace(atLineStart() ? /^ / : /^$/, ''));
    }
    const element = node as HTMLElement;
    if (node.nodeType !== Node.ELEMENT_NODE || element.matches(NOT_TEXT)) return;
    const breaks = BLOCK.test(element.localName);
    if (element.localName === 'br' || (breaks && !atLineStart())) add('\n');
    if (element.localName === 'img') add(textOfImage(element));
    if (!breaks && element.matches(':is(td, th) + :is(td, th)')) add(' ');
    const keeps = element.localName === 'pre' || /^(pre|break-spaces)/.test(styleOf(element).whiteSpace);
    for (const child of element.childNodes) walk(child, keepsSpaces || keeps);
    if (breaks && !atLineStart()) add('\n');
  }
  for (const node of nodes) walk(node, false);
  return pieces.join('').replaceAll('\u00a0', ' ');
}

/** As a recipient gets it: the page's styles do not travel, and hidden text does. */
export function plainText(nodes: Iterable<Node>, emojiAttribute?: string): string {
  function textOfImage(image: Element): string {
    const shortcode = [...image.attributes].find(({ value }) => /^(:[\w+'-]+:)+$/.test(value))?.value;
    return (emojiAttribute && image.getAttribute(emojiAttribute)) || shortcode || (image.getAttribute('alt') ?? '');
  }
  return textOf(nodes, textOfImage).replaceAll('\ufeff', '').trimEnd();
}
