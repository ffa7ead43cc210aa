// EditContext, through which an editor takes text without an editable element. TypeScript has no types for it.

interface EditContext extends EventTarget {
  readonly text: string;
  readonly selectionStart: number;
  readonly selectionEnd: number;
  updateText(from: number, to: number, text: string): void;
  updateSelection(from: number, to: number): void;
}

export function editContextOf(element: Element): EditContext | undefined {
  // A form's controls show through as its properties.
  if (element.localName === 'form') return undefined;
  return (element as { editContext?: EditContext | null }).editContext ?? undefined;
}
