// The words that a style sheet draws before and after an element's content.
import { domCached } from '../dom/dom-cache.ts';
import { isFaint } from '../visibility/index.ts';

export interface Generated {
  text: string;
  isFaint: boolean;
}

type Ends = readonly [before?: Generated, after?: Generated];

const NEITHER: Ends = [];

function generatedText(style: CSSStyleDeclaration): string {
  const { content } = style;
  if (content === 'none' || content === 'normal' || style.display === 'none') return '';
  const tokens: string[] = content.replace(/url\("(?:[^"\\]|\\.)*"\)/g, '').match(/"(?:[^"\\]|\\.)*"|\//g) ?? [];
  const strings = tokens.slice(tokens.indexOf('/') + 1).map((token) => token.slice(1, -1));
  // Icon fonts draw private-use characters, which mean nothing as text.
  const text = strings
    .join('')
    .replace(/\\[0-9a-f]{1,6} ?/g, ' ')
    .replace(/\\(.)/g, '$1')
    .replace(/\p{Co}/gu, '');
  return style.display === 'inline' && !tokens.includes('/') ? text : ` ${text} `;
}

function read(element: Element, pseudo: string): Generated | undefined {
  const style = getComputedStyle(element, pseudo);
  const text = generatedText(style);
  return text === '' ? undefined : { text, isFaint: isFaint(style) };
}

export const generatedIn = domCached((element: Element): Ends => {
  const before = read(element, '::before');
  const after = read(element, '::after');
  return before || after ? [before, after] : NEITHER;
});
