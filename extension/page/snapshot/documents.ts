// PDFs, which Chrome draws in a viewer that no extension can read.
import type { Source } from './source.ts';

export function isPdf(): boolean {
  return document.contentType === 'application/pdf';
}

/** What an `<embed>` or `<object>` holds, in a word. Returns undefined for any other element. */
export function embeddedKind(element: Element): 'PDF' | 'file' | undefined {
  if (!(element instanceof HTMLEmbedElement || element instanceof HTMLObjectElement)) return undefined;
  const address = element instanceof HTMLEmbedElement ? element.src : element.data;
  if (!address) return undefined;
  return element.type === 'application/pdf' || /\.pdf($|[?#])/i.test(address) ? 'PDF' : 'file';
}

/** The whole output of a document that is a PDF. */
export function pdfNotice(depth: number): Source {
  const how = window === top ? 'no `ref`' : "the frame's `ref`";
  const text = `${'  '.repeat(depth)}(a PDF: call \`download\` with ${how}, then \`read\` the artifact)\n`;
  let isDone = false;
  return {
    resume: () => undefined,
    peek: () => (isDone ? null : { text, split: () => [text] }),
    advance() {
      isDone = true;
    },
  };
}
