// Recognises drop zones for files.

export const DROP_ZONE =
  '[ondrop], [class*=dropzone i], [class*=drop-zone i], [class*=droppable i], [id*=drop i]:not([id*=dropdown i], [id*=backdrop i])';
const INVITATION = /^\s*(drag|drop)\b.{0,60}\b(here|files?|upload|attach)\b/i;

export function invitesDrop(text: string): boolean {
  return INVITATION.test(text);
}

export function isDashed(style: CSSStyleDeclaration): boolean {
  return style.borderTopStyle === 'dashed' && style.borderLeftStyle === 'dashed';
}

/** A page's listeners cannot be seen from here, so this goes by what a person goes by: a dashed border, or the words. */
export function looksLikeDropZone(element: Element): boolean {
  return isDashed(getComputedStyle(element)) || element.matches(DROP_ZONE) || invitesDrop(element.textContent ?? '');
}
