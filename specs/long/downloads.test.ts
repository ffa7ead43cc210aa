// The ways in which a page gives a file, and in which it fails to.
import { beforeAll, expect, test } from 'vitest';
import { LIMITS } from '../../actions/limits.ts';
import { BILL, button, download, hashOf, NOISE, open, SAVE, serveFiles, setup, site } from '../support/downloads.ts';

serveFiles();
beforeAll(() => setup.owner.set('Allow reading files', true));

test.each([
  ['<a href=/shown.pdf>Get</a>', 'shown.pdf', BILL],
  ['<a href=/noise target=_blank>Get</a>', 'über.bin', NOISE],
  ['<a href=/viewer download=page.html>Get</a>', 'page.html', '<p>A viewer'],
  ['<a href="data:text/plain,hi" download>Get</a>', 'download.txt', 'hi'],
  [`<a href=/bill onclick="window.open('/viewer', 'w', 'width=300'); return false">Get</a>`, 'bill.pdf', BILL],
  ['<form method=post action=/bill target=_blank><button>Get</button></form>', 'bill.pdf', BILL],
  [button(SAVE), 'rows.csv', 'a;1'],
  [button(`setTimeout(() => { ${SAVE} }, 1500)`), 'rows.csv', 'a;1'],
  [button("const tab = window.open(); fetch('/viewer').then(() => tab.location = '/bill')"), 'bill.pdf', BILL],
  [
    button("document.body.append(Object.assign(document.createElement('iframe'), { hidden: true, src: '/bill' }))"),
    'bill.pdf',
    BILL,
  ],
  ['<embed src=/shown.pdf>', 'shown.pdf', BILL],
  ['<iframe role=main title=Preview src=/shown.pdf></iframe>', 'shown.pdf', BILL],
  [
    `<meta http-equiv=content-security-policy content="frame-src 'none'"><a href=/bill download>Get</a>`,
    'bill.pdf',
    BILL,
  ],
])('%s gives %s', async (html, name, content) => {
  const result = await download(html);
  expect(result, result.text).toMatchObject({ name, sha256: hashOf(content) });
});

test('without a ref it takes the file that the tab shows, and no web page', async () => {
  await open('<a href=/shown.pdf>Get</a>');
  expect((await setup.agent.call('download')).error).toBe('invalid_request');
  await setup.agent.must('navigate', { url: `${site.origin}/shown.pdf` });
  expect(await setup.agent.must('download')).toMatchObject({ name: 'shown.pdf', sha256: hashOf(BILL) });
});

test('a click that asks a question first is made once', async () => {
  const ref = await open(button("record('click'); if (confirm('All rows?')) location = '/bill'"));
  expect(await setup.agent.must('download', { ref })).toMatchObject({ dialog: { message: 'All rows?' } });
  await setup.agent.must('dialog', { accept: true });
  expect((await setup.agent.must('download', { ref })).name).toBe('bill.pdf');
  await expect.poll(() => site.records).toEqual(['click']);
});

test.each([
  ['/away', 'site_not_allowed', 'has not allowed'],
  ['/missing', 'not_reachable', 'status 404'],
  ['/viewer', 'not_reachable', 'a web page'],
  ['/huge', 'too_large', 'is over'],
  ['/broken', 'not_reachable', 'broke'],
])('a link to %s says why it gives no file', async (path, error, cause) => {
  const promising = (length: number) => ({ 'content-type': 'application/zip', 'content-length': length });
  site.routes['/huge'] = (_, response) => void response.writeHead(200, promising(LIMITS.fileBytes + 1)).write(NOISE);
  site.routes['/broken'] = (_, response) =>
    void response.writeHead(200, promising(9000)).write('x'.repeat(4000), () => response.destroy());
  expect(await download(`<a href=${path} target=_blank>Get</a>`)).toMatchObject({
    error,
    message: expect.stringContaining(cause),
  });
});
