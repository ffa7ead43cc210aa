// Word's files.
import { unzipSync } from 'fflate';
import { convert } from 'html-to-text';
import mammoth from 'mammoth';
import type { Content } from '../messages.ts';

/** The parts that the document's parser passes over. */
const MARGINS = /^word\/(header|footer)\d*\.xml$/;

export async function readDocument(bytes: Buffer): Promise<Content> {
  const convertImage = mammoth.images.imgElement(async () => ({ src: '' }));
  const styleMap = ['comment-reference => sup'];
  const { value } = await mammoth.convertToHtml({ buffer: bytes }, { convertImage, styleMap });
  const asWritten = { uppercase: false };
  const marked = value.replace(/<img\b[^>]*>/g, '(picture)').replace(/<\/?s>/g, '~~');
  const body = convert(marked, {
    wordwrap: false,
    limits: { maxInputLength: Number.POSITIVE_INFINITY },
    selectors: [
      ...[1, 2, 3, 4, 5, 6].map((level) => ({ selector: `h${level}`, options: asWritten })),
      { selector: 'ul', options: { itemPrefix: '- ' } },
      { selector: 'a', options: { hideLinkHrefIfSameAsText: true } },
      { selector: 'table', format: 'dataTable', options: { uppercaseHeaderCells: false, maxColumnWidth: 10_000 } },
    ],
  });
  const parts = unzipSync(bytes, { filter: ({ name }) => MARGINS.test(name) });
  const paragraphs = {
    selectors: [
      { selector: 'w\\:p', format: 'block' },
      { selector: 'w\\:instrtext', format: 'skip' },
    ],
  };
  const margins = Object.entries(parts).flatMap(([name, xml]) => {
    const text = convert(new TextDecoder().decode(xml), { wordwrap: false, ...paragraphs }).trim();
    return text ? `[${MARGINS.exec(name)?.[1]}: ${text}]` : [];
  });
  return { type: 'docx', text: [body, ...new Set(margins)].join('\n\n') };
}
