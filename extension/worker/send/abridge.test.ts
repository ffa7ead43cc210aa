import fc from 'fast-check';
import { expect, test } from 'vitest';
import { abridge, abridgeText } from './abridge.ts';

const MARK = /\[… (\d+) characters …\]/g;
const filler = (length) => 'lorem ipsum '.repeat(length).slice(0, length);

test('what the agent wrote stays with the words around it, and each cut says how long it was', () => {
  const text = `Top. ${filler(5000)} Water on Monday. ${filler(9000)} End.`;
  const short = abridgeText(text, ['Water on Monday.']);
  expect(short).toMatch(/^Top\. lorem.*characters ….* Water on Monday\. lorem.*characters ….* End\.$/);
  expect(short.length).toBeLessThan(450);
});

test('a text that the page changed is found by its lines', () => {
  const [one, two] = [`One ${filler(400)}.`, `Two ${filler(400)}!`];
  expect(abridgeText(`${one}\n\n\n${two}`, [`${one}\r\n${two}`])).toBe(`${one}\n\n\n${two}`);
});

test('the kept parts and the counts always add up to the whole', () => {
  const part = fc.nat(600).map(filler);
  fc.assert(
    fc.property(fc.array(part, { maxLength: 6 }), (parts) => {
      const text = parts.map((each, index) => `${each}<${index}>`).join('');
      const written = parts.map((_, index) => `<${index}>`);
      const short = abridgeText(text, written);
      expect(short.replace(MARK, (_, count) => '-'.repeat(count))).toHaveLength(text.length);
      for (const each of written) expect(short).toContain(each);
    }),
    { seed: 1 },
  );
});

test('recipients, the subject and files are never cut', () => {
  const kept = {
    type: 'SendExternal',
    site: 's',
    account: 'a',
    to: [filler(900)],
    subject: filler(900),
    attachments: [],
  };
  expect(abridge({ ...kept, body: filler(900) }, [])).toEqual({ ...kept, body: expect.stringMatching(MARK) });
});
