// Small files of the kinds that people attach.
import { strToU8, zipSync } from 'fflate';

/** Each page is its lines. One with none has only a drawing, as a scan has. `trailer` is added to the trailer. */
export function pdfOf(pages: string[][], trailer = ''): Buffer {
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Kids[${pages.map((_, index) => `${4 + 2 * index} 0 R`).join(' ')}]/Count ${pages.length}>>`,
    '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>',
    ...pages.flatMap((lines, index) => {
      const stream = `0 0 9 9 re f BT /F 12 Tf 14 TL 40 700 Td ${lines.map((line) => `(${line})'`).join(' ')} ET`;
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents ${5 + 2 * index} 0 R/Resources<</Font<</F 3 0 R>>>>>>`,
        `<</Length ${stream.length}>>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  let [file, table] = ['%PDF-1.4\n', `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`];
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const end = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R${trailer}>>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + end, 'latin1');
}

const OFFICE = 'application/vnd.openxmlformats-officedocument';
const SCHEMAS = 'http://schemas.openxmlformats.org';

function officeFile(main: string, type: string, parts: Record<string, string>): Buffer {
  const all = {
    '[Content_Types].xml': `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Override PartName="/${main}" ContentType="${OFFICE}.${type}.main+xml"/></Types>`,
    ...parts,
  };
  return Buffer.from(zipSync(Object.fromEntries(Object.entries(all).map(([name, xml]) => [name, strToU8(xml)]))));
}

export const paragraph = (text: string): string => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`;

export function docxOf(body: string, footer = ''): Buffer {
  const space = `xmlns:w="${SCHEMAS}/wordprocessingml/2006/main"`;
  return officeFile('word/document.xml', 'wordprocessingml.document', {
    'word/document.xml': `<w:document ${space}><w:body>${body}</w:body></w:document>`,
    'word/footer1.xml': `<?xml version="1.0"?><w:ftr ${space}>${footer}</w:ftr>`,
  });
}

/** Each sheet is the XML of its rows. Style 1 is a date. One named Chart is a chart. */
export function xlsxOf(sheets: Record<string, string>): Buffer {
  const space = `xmlns="${SCHEMAS}/spreadsheetml/2006/main" xmlns:r="${SCHEMAS}/officeDocument/2006/relationships"`;
  const names = Object.keys(sheets);
  const relation = (id: string, type: string, target: string): string =>
    `<Relationship Id="${id}" Type="${SCHEMAS}/officeDocument/2006/relationships/${type}" Target="${target}"/>`;
  const relations = names.map((name, index) =>
    relation(`s${index}`, name === 'Chart' ? 'chartsheet' : 'worksheet', `worksheets/sheet${index}.xml`),
  );
  return officeFile('xl/workbook.xml', 'spreadsheetml.sheet', {
    'xl/workbook.xml': `<workbook ${space}><sheets>${names.map((name, index) => `<sheet name="${name}" sheetId="${index + 1}" r:id="s${index}"/>`).join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${relations.join('')}${relation('t', 'styles', 'styles.xml')}</Relationships>`,
    'xl/styles.xml': `<styleSheet ${space}><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>`,
    ...Object.fromEntries(
      Object.values(sheets).map((rows, index) => [
        `xl/worksheets/sheet${index}.xml`,
        `<worksheet ${space}><sheetData>${rows}</sheetData></worksheet>`,
      ]),
    ),
  });
}
