import { fileURLToPath } from 'node:url';
import type { PDFPageProxy as Page, PDFDocumentProxy } from 'pdfjs-dist';
import { PosternError } from '../../../actions/errors.ts';
import type { Content } from '../messages.ts';

async function open(bytes: Buffer): Promise<PDFDocumentProxy> {
  // PDF.js makes a DOMMatrix as it loads, though only drawing uses it. Given its worker's code, it starts no thread.
  Object.assign(globalThis, { DOMMatrix: class {} });
  // @ts-expect-error The package has no types for its worker.
  Object.assign(globalThis, { pdfjsWorker: await import('pdfjs-dist/legacy/build/pdf.worker.mjs') });
  const { getDocument } = await import('pdfjs-dist/legacy/build/pdf.mjs');
  // Chinese, Japanese and Korean text often needs these character maps.
  const cMapUrl = `${fileURLToPath(new URL('./cmaps', import.meta.url))}/`;
  return getDocument({ data: new Uint8Array(bytes), cMapUrl, isEvalSupported: false, verbosity: 0 }).promise;
}

/** What was typed into a form, or left as a comment, is no part of the page's own text. */
async function annotationsOf(page: Page): Promise<string[]> {
  return (await page.getAnnotations()).flatMap(
    ({ subtype, fieldName, alternativeText, fieldValue, contentsObj, password }) => {
      const value = [fieldValue ?? []].flat().join(', ');
      if (subtype === 'Widget') return value && !password ? `[field ${alternativeText || fieldName}: ${value}]` : [];
      return contentsObj?.str && !/^(Link|Popup)$/.test(subtype) ? `[comment: ${contentsObj.str}]` : [];
    },
  );
}

async function textOf(page: Page): Promise<string> {
  const { items } = await page.getTextContent();
  const text = items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join('');
  return [text.trim(), ...(await annotationsOf(page))].join('\n').trim();
}

export async function readPdf(bytes: Buffer): Promise<Content> {
  const pdf = await open(bytes).catch((thrown: Error) => {
    throw thrown.name === 'PasswordException'
      ? new PosternError('invalid_request', 'The PDF is locked with a password.')
      : thrown;
  });
  const pages: string[] = [];
  for (let number = 1; number <= pdf.numPages; number++) {
    const page = await pdf.getPage(number);
    pages.push(await textOf(page));
    page.cleanup();
  }
  const about = { type: 'pdf', pages: pages.length };
  const blank = pages.filter((page) => !page).length;
  if (blank === pages.length)
    return { ...about, text: '', note: 'The PDF has no text: it is probably a scan, and Postern does no OCR.' };
  return {
    ...about,
    text: pages.map((page, index) => `[page ${index + 1}]\n${page || '(no text: a scan, or blank)'}`).join('\n\n'),
    note: blank > 0 ? `${blank} of its pages have no text, and may be scans.` : undefined,
  };
}
