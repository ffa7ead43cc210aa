// Word's and Excel's files.
import { unzipSync } from 'fflate';
import type { Content } from '../messages.ts';

/** The parts that the document's parser passes over. */
const MARGINS = /^word\/(header|footer)\d*\.xml$/;

export async function readDocument(bytes: Buffer): Promise<Content> {
  const [{ default: mammoth }, { convert }] = await Promise.all([import('mammoth'), import('html-to-text')]);
  const convertImage = mammoth.images.imgElement(async () => ({ src: '' }));
  const styleMap = ['comment-reference => sup'];
  const { value } = await mammoth.convertToHtml({ buffer: bytes }, { convertImage, styleMap });
  const asWritten = { uppercase: false };
  const body = convert(value.replace(/<img\b[^>]*>/g, '(picture)'), {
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

/** Excel keeps 15 digits. More are only the noise of binary fractions. */
function cellOf(value: unknown): string {
  if (value instanceof Date) {
    const [day = '', time = ''] = new Date(Math.round(value.getTime() / 1000) * 1000).toISOString().split(/[T.]/);
    return day < '1900' ? time : time === '00:00:00' ? day : `${day} ${time}`;
  }
  const text = String(typeof value === 'number' ? Number(value.toPrecision(15)) : (value ?? ''));
  return /[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Every sheet as CSV, with no row taken for a header. */
export async function readWorkbook(bytes: Buffer): Promise<Content> {
  const { default: readSheets } = await import('read-excel-file/node');
  const sheets = await readSheets(bytes, { trim: false });
  const texts = sheets.map(({ sheet, data }) => {
    const rows = data.map((row) =>
      row
        .slice(0, row.findLastIndex((cell) => cell !== null) + 1)
        .map(cellOf)
        .join(),
    );
    return `[sheet ${sheet}]\n${rows.join('\n')}`;
  });
  const note = 'Cells are as stored: formulas give their last result, and 25% is 0.25.';
  return { type: 'xlsx', sheets: sheets.length, text: texts.join('\n\n'), note };
}
