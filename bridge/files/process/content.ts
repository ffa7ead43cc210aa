// Chooses a file's parser by its bytes, since names and declared types are often wrong. Each is loaded on demand.
import { isUtf8 } from 'node:buffer';
import { decodeBuffer } from 'encoding-sniffer';
import { fileTypeFromBuffer } from 'file-type';
import { PosternError } from '../../../actions/errors.ts';
import { withoutInvisible } from '../../../actions/invisible.ts';
import { LIMITS } from '../../../actions/limits.ts';
import type { Content, ParseRequest } from '../messages.ts';

/** A PDF may start this far into its file. */
const PDF_LEAD_BYTES = 1024;

function unreadable(what: string): PosternError {
  const kinds = 'PDF, DOCX, XLSX, CSV, calendars, text and pictures';
  return new PosternError('invalid_request', `The file is ${what}. Postern reads ${kinds}.`);
}

/** Excel still saves CSV in Windows-1252, with no mark of that. */
function decoded(bytes: Buffer, charset = 'windows-1252'): string {
  return decodeBuffer(bytes, { maxBytes: 3, defaultEncoding: isUtf8(bytes) ? 'utf-8' : charset });
}

async function parse(bytes: Buffer, { name, charset }: ParseRequest): Promise<Content> {
  const found = await fileTypeFromBuffer(bytes).catch(() => undefined);
  const isLatePdf = /\.pdf$/i.test(name) && bytes.subarray(0, PDF_LEAD_BYTES).includes('%PDF-');
  const kind = isLatePdf ? 'pdf' : (found?.ext ?? '');
  if (kind === 'pdf') return (await import('./pdf.ts')).readPdf(bytes);
  if (/^do[ct][xm]$/.test(kind)) return (await import('./document.ts')).readDocument(bytes);
  if (/^xl[st][xm]$/.test(kind)) return (await import('./workbook.ts')).readWorkbook(bytes);
  if (kind === 'cfb' && bytes.includes('EncryptedPackage', 0, 'utf16le'))
    throw new PosternError('invalid_request', 'The file is locked with a password.');
  if (kind === 'cfb') throw unreadable("in one of Office's old formats, such as DOC or XLS");

  // Text can begin as another format does: "BMI,Age" as a bitmap, and UTF-16 as an MP3.
  const text = decoded(bytes, charset);
  if (!text.includes('\0')) {
    if (/^\s*BEGIN:VCALENDAR/i.test(text)) return (await import('./calendar.ts')).readCalendar(text);
    return { type: 'text', text };
  }
  if (found && /^(a?png|jpg|gif|webp|bmp|tif)$/.test(kind))
    return (await import('./picture.ts')).readPicture(bytes, found.mime);
  if (/\.(docx|xlsx|pdf)$/i.test(name) && /^(zip|)$/.test(kind)) throw new Error('damaged');
  throw unreadable(found ? `of the type ${found.mime}` : 'of no known type');
}

export async function contentOf(bytes: Buffer, request: ParseRequest): Promise<Content> {
  const content = await parse(bytes, request);
  if (content.text === undefined) return content;
  if (content.text.length > LIMITS.fileTextChars)
    throw new PosternError('too_large', `The file's text is over ${LIMITS.fileTextChars} characters.`);
  const lines = content.text.replace(/\r\n?/g, '\n');
  const text = withoutInvisible(lines);
  const notes = [
    content.note,
    text !== lines && 'Invisible characters were left out.',
    !text.trim() && !content.note && 'The file has no text.',
  ];
  return { ...content, text, note: notes.filter(Boolean).join(' ') || undefined };
}
