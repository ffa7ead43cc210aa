// The built parser, in its own process.
import { spawnSync } from 'node:child_process';
import { randomBytes, randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { deflateSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { LIMITS } from '../../actions/limits.ts';
import { confinement, FileParser } from '../../bridge/files/parser.ts';
import { temporaryFolder } from '../support/cleanup.ts';
import { docxOf, paragraph, pdfOf, xlsxOf } from '../support/files.ts';

const parser = new FileParser(fileURLToPath(new URL('../../dist/cli/parser', import.meta.url)));
const parse = (name: string, content: Uint8Array | string, charset?: string) =>
  parser.parse(randomUUID(), { name, charset }, () => Buffer.from(content), AbortSignal.any([]));

test('a PDF is read by page, whatever it is called, and a page with no text is marked', async () => {
  expect(await parse('bill', pdfOf([['Bill', 'Total 412.50'], [], ['Terms']]))).toMatchObject({
    pages: 3,
    text: '[page 1]\nBill\nTotal 412.50\n\n[page 2]\n(no text: a scan, or blank)\n\n[page 3]\nTerms',
    note: expect.stringContaining('1 of its pages'),
  });
  expect((await parse('scan.pdf', pdfOf([[]]))).note).toContain('probably a scan');
});

test('a document keeps its tables and its footer', async () => {
  const row = (...cells: string[]) => `<w:tr>${cells.map((cell) => `<w:tc>${paragraph(cell)}</w:tc>`).join('')}</w:tr>`;
  const body = `${paragraph('Offer &amp; &lt;terms&gt;')}<w:tbl>${row('Item', 'Cost')}${row('Rope', '4.50')}</w:tbl>`;
  const { text } = await parse('offer.docx', docxOf(body, paragraph('IBAN DE02') + paragraph('Berlin')));
  expect(text).toMatch(/^Offer & <terms>\n\nItem +Cost\nRope +4\.50\n\n\[footer: IBAN DE02\n\nBerlin\]$/);
});

test('a workbook gives every sheet, with a title above its header, dates and the results of formulas', async () => {
  const words = (at: string, text: string) => `<c r="${at}" t="inlineStr"><is><t>${text}</t></is></c>`;
  const costs = `<row r="1">${words('A1', 'Costs, March')}</row><row r="3">${words('A3', 'Day')}${words('C3', 'Sum')}</row>
    <row r="4"><c r="A4" s="1"><v>46082</v></c><c r="C4"><f>0.1+0.2</f><v>0.30000000000000004</v></c></row>`;
  const file = xlsxOf({ Costs: costs, Empty: '', Notes: `<row r="1">${words('A1', '007')}</row>` });
  expect((await parse('costs.xlsx', file)).text).toBe(
    '[sheet Costs]\n"Costs, March"\n\nDay,,Sum\n2026-03-01,,0.3\n\n[sheet Empty]\n\n\n[sheet Notes]\n007',
  );
});

test('no cell of a workbook passes for empty or for another value, and a chart does not stop it', async () => {
  const cells = `<row r="1"><c r="A1" t="e"><v>#N/A</v></c><c r="B1"><f>SUM(B2:B9)</f><v></v></c>
    <c r="C1" s="1"><v>1.25</v></c><c r="D1" s="1"><v>0.375</v></c><c r="E1" t="str"><f>""</f><v></v></c></row>`;
  expect((await parse('hours.xlsx', xlsxOf({ Chart: '', Hours: cells }))).text).toBe(
    '[sheet Chart]\n(a chart)\n\n[sheet Hours]\n#N/A,=SUM(B2:B9),30:00:00,09:00:00',
  );
});

test('what a document strikes out is marked', async () => {
  const body = '<w:p><w:r><w:rPr><w:strike/></w:rPr><w:t>500</w:t></w:r><w:r><w:t>400</w:t></w:r></w:p>';
  expect((await parse('price.docx', docxOf(body))).text).toBe('~~500~~400');
});

const TABLE = 'BMI report\r\n\r\nName;Betrag\r\nMüller;"12,50 £"\r\n';

test.each([
  ['UTF-8', Buffer.from(TABLE)],
  ['UTF-8 with a BOM', Buffer.from(`\ufeff${TABLE}`)],
  ['UTF-16', Buffer.from(`\ufeff${TABLE}`, 'utf16le')],
  ['Windows-1252', Buffer.from(TABLE, 'latin1')],
])('a table in %s is read whole', async (_encoding, bytes) => {
  const { text, note } = await parse('table.csv', bytes);
  expect([text, note]).toEqual([TABLE.replaceAll('\r', ''), undefined]);
});

test('text is read in the encoding that its server named, and a hidden message in it is left out', async () => {
  expect((await parse('a.txt', Buffer.from([0xc4, 0xe0]), 'windows-1251')).text).toBe('Да');
  expect(await parse('a.txt', 'Hi\u{e0041}\u{e0042}')).toMatchObject({
    text: 'Hi',
    note: expect.stringContaining('Invisible'),
  });
});

test('a calendar is unfolded', async () => {
  const lines = [
    'BEGIN:VCALENDAR',
    'BEGIN:VEVENT',
    'SUMMARY:Budget\\, sec',
    ' ond round',
    'DTSTART;TZID=Europe/Berlin:20270105T093000',
    'RRULE:FREQ=WEEKLY;COUNT=3',
    'END:VEVENT',
    'END:VCALENDAR',
  ];
  expect((await parse('invite.ics', lines.join('\r\n'))).text).toContain(
    'summary: Budget, second round\n    dtstart: 2027-01-05T09:30:00 (tzid=Europe/Berlin)\n    rrule: freq=WEEKLY; count=3',
  );
});

test('a picture is given as it is, or scaled down if clients would refuse it', async () => {
  const noise = (width: number, height: number) =>
    PNG.sync.write(Object.assign(new PNG({ width, height }), { data: randomBytes(width * height * 4) }), {
      filterType: 0,
    });
  const small = noise(8, 8);
  expect((await parse('small.png', small)).image).toEqual({ mimeType: 'image/png', bytes: small });
  expect(await parse('large.png', noise(8000, 110))).toMatchObject({
    image: { mimeType: 'image/jpeg' },
    note: expect.stringContaining('a JPEG of 2000 by'),
  });
  expect((await parse('busy.png', noise(1200, 1000))).image.bytes.length).toBeLessThanOrEqual(LIMITS.pictureBytes);
});

const LOCK = `/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<${'11'.repeat(32)}>/U<${'22'.repeat(32)}>>>`;
const COMPOUND = Buffer.from('d0cf11e0a1b11ae1'.padEnd(1024, '0'), 'hex');

test.each([
  ['locked.pdf', pdfOf([['Secret']], LOCK), 'locked with a password'],
  ['locked.xlsx', Buffer.concat([COMPOUND, Buffer.from('EncryptedPackage', 'utf16le')]), 'locked with a password'],
  ['old.doc', COMPOUND, 'old formats'],
  ['cut.docx', docxOf(paragraph('Cut')).subarray(0, 300), 'damaged'],
  ['cut.pdf', Buffer.from('%PDF-1.4\n1 0 obj'), 'damaged'],
  ['all.zip', zipSync({ 'a.txt': Buffer.from('a') }), 'application/zip'],
])('%s is refused with its cause', async (name, bytes, cause) => {
  await expect(parse(name, bytes)).rejects.toMatchObject({
    code: 'invalid_request',
    message: expect.stringContaining(cause),
  });
});

test('a small file that unpacks past the caps is refused', async () => {
  const packed = deflateSync(Buffer.alloc(2 ** 26, ' '), { level: 1 });
  const head = `%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/Contents[${'4 0 R '.repeat(40)}]>>endobj
4 0 obj<</Filter/FlateDecode/Length ${packed.length}>>stream\n`;
  const file = Buffer.concat([Buffer.from(head), packed, Buffer.from('\nendstream endobj\ntrailer<</Root 1 0 R>>')]);
  await expect(parse('large.pdf', file)).rejects.toMatchObject({ code: 'too_large' });
}, 60_000);

test('the process can read no other file, write none, and start no program', () => {
  const [folder, other] = [temporaryFolder('parser'), temporaryFolder('state')];
  writeFileSync(join(other, 'keys.json'), '{}');
  const script = `import fs from 'node:fs'; import { spawnSync } from 'node:child_process';
    for (const act of [() => fs.readFileSync(process.argv[2]), () => fs.writeFileSync('x', ''), () => spawnSync('true')])
      try { act() } catch ({ code }) { console.log(code) }`;
  writeFileSync(join(folder, 'main.mjs'), script);
  const command = [...confinement(folder), join(folder, 'main.mjs'), join(other, 'keys.json')];
  expect(String(spawnSync(process.execPath, command, { cwd: folder }).stdout)).toBe('ERR_ACCESS_DENIED\n'.repeat(3));
});
