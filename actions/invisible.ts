// Characters that draw nothing, from the widest class to the narrowest. Each is the source of a regular expression.

/** All of them. The owner is shown each by its code. Needs the `v` flag. */
export const INVISIBLE = String.raw`[[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800]--[\n\t]]`;
const CONTROLS = String.raw`[\u200b\u202a-\u202e\u2060-\u2069\ufeff]`;
const TAGS = String.raw`[\u{e0000}-\u{e007f}]`;
const SELECTORS = String.raw`[\u{e0100}-\u{e01ef}]`;
/** Those that can carry a hidden message. */
export const COVERT = `${CONTROLS}|${TAGS}|${SELECTORS}`;
/** Those that editors put in for the caret's sake. */
export const EDITOR_FILLER = String.raw`[\u200b\ufeff]`;

const FLAG = String.raw`\u{1f3f4}[\u{e0061}-\u{e007a}]{4,6}\u{e007f}`;
/** Those that can spell out a hidden text. Its one group is a regional flag, which is made of them too. */
export const SMUGGLED = `(${FLAG})|${TAGS}+|${SELECTORS}{2,}`;
const REMOVED = new RegExp(`${SMUGGLED}|${CONTROLS}`, 'gu');

/** Keeps what writing needs: single joiners, direction marks, and the tag characters of a regional flag. */
export function withoutInvisible(text: string): string {
  if (!/[\u200b-\u202e\u2060-\u2069\ud800-\udfff\ufeff]/.test(text)) return text;
  return text
    .replace(REMOVED, '$1')
    .replace(/[\u200c-\u200f]{3,}/g, '')
    .toWellFormed();
}
