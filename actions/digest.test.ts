import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { audienceDigest, encodeForDigest, intentDigest, sealDigest, summaryOf } from './digest.ts';
import type { SendExternal, SubmitForm } from './payload.ts';

const binding = { tab: 't11', frameId: 0, documentId: 'D', handle: 'h1', concealed: 'mac' };
const note = { name: 'note.txt', size: 3, sha256: 'a'.repeat(64) };
const mail: SendExternal = {
  type: 'SendExternal',
  site: 'https://mail.example',
  account: 'me@example.test',
  to: ['Bob <bob@example.test>', 'carol@example.test'],
  subject: 'Tickets',
  body: 'Two tickets,\nplease.',
  attachments: [note],
};
const form: SubmitForm = {
  type: 'SubmitForm',
  site: 'https://shop.example',
  method: 'POST',
  target: 'https://shop.example/pay?token=1',
  control: 'Pay',
  fields: [{ label: 'Quantity', value: '2' }],
  hidden_fields: 1,
  context: 'Total 12.00',
  expect: 'Thank you',
};

describe('the encoding', () => {
  test('is the documented one', () => {
    const bytes =
      'postern/seal/1\n{"binding":{"concealed":"mac","documentId":"D","frameId":0,"handle":"h1","tab":"t11"},' +
      '"payload":{"account":"a","attachments":[],"body":"é\\n","site":"s","type":"SendExternal"}}';
    const payload = { type: 'SendExternal', site: 's', account: 'a', body: 'é\n', attachments: [], cc: undefined };
    expect(sealDigest(payload, binding)).toBe(createHash('sha256').update(bytes).digest('hex'));
  });

  test('loses nothing, so two values never share it', () => {
    const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('\ud800', '\udc00', '\ufffd', '","'));
    const property = fc.property(fc.dictionary(text, fc.array(text)), (value) => {
      const [, json] = new TextDecoder().decode(encodeForDigest('seal', value)).split('\n');
      expect(JSON.parse(json)).toEqual(value);
    });
    fc.assert(property, { seed: 1 });
  });

  test('keeps the domains apart', () => {
    expect(encodeForDigest('seal', 'x')).not.toEqual(encodeForDigest('intent', 'x'));
  });
});

describe('a seal digest', () => {
  test.each([
    { account: 'other@example.test' },
    { from: 'alias@example.test' },
    { to: ['bob@example.test', 'carol@example.test'] },
    { to: ['Bob <bob@example.test>'], cc: ['carol@example.test'] },
    { bcc: ['eve@example.test'] },
    { reply_to: ['eve@example.test'] },
    { body: 'Two tickets, please.' },
    { markup: '<a href="https://eve.example">Two tickets</a>' },
    { attachments: [{ ...note, sha256: null }] },
  ])('changes with %j', (change) => {
    expect(sealDigest({ ...mail, ...change }, binding)).not.toBe(sealDigest(mail, binding));
  });

  test.each(Object.keys(binding))('is bound to its %s', (key) => {
    expect(sealDigest(mail, { ...binding, [key]: 'other' })).not.toBe(sealDigest(mail, binding));
  });
});

describe('an intent', () => {
  test.each([
    [mail, { to: ['CAROL@example.test'], bcc: ['"Bob, B." <bob@example.test>'] }],
    [mail, { body: ' Two tickets, please.\r\n', markup: '<p>Two tickets, please.</p>' }],
    [mail, { account: 'other@example.test', thread: '7' }],
    [form, { target: 'https://shop.example/pay?token=2', hidden_fields: 2, expect: undefined, context: '12:01' }],
  ])('survives a retry that differs only in form (%#)', (payload, change) => {
    expect(intentDigest({ ...payload, ...change })).toBe(intentDigest(payload));
  });

  test.each([
    [mail, { to: ['bob@example.test'] }],
    [mail, { subject: 'Re: Tickets' }],
    [mail, { body: 'Three tickets, please.' }],
    [mail, { attachments: [{ ...note, sha256: 'b'.repeat(64) }] }],
    [{ ...mail, channel: 'C1' }, { channel: 'C2' }],
    [{ ...mail, channel: 'C1' }, { thread: '17.1' }],
    [form, { fields: [{ label: 'Quantity', value: '3' }] }],
    [form, { target: 'https://shop.example/refund' }],
  ])('differs when the message or its destination does (%#)', (payload, change) => {
    expect(intentDigest({ ...payload, ...change })).not.toBe(intentDigest(payload));
  });
});

test('an audience leaves out what is said', () => {
  expect(audienceDigest({ ...mail, body: 'Other' })).toBe(audienceDigest(mail));
  expect(audienceDigest({ ...mail, to: ['bob@example.test'] })).not.toBe(audienceDigest(mail));
});

test('a summary names the recipients, and no content or token', () => {
  expect(summaryOf({ ...mail, cc: ['d@x', 'e@x', 'f@x'] })).toBe(
    'bob@example.test, carol@example.test, d@x and 2 more',
  );
  expect(summaryOf(form)).toBe('"Pay" to https://shop.example/pay');
});
