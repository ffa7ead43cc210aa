// Calls as models really make them, and results as clients can take them.
import { createHash } from 'node:crypto';
import { beforeAll, expect, test } from 'vitest';
import { refIn, servePages, startPaired } from '../support/index.ts';

let agent, owner, site;

beforeAll(async () => {
  ({ agent, owner } = await startPaired({ args: ['--window-size=1920,1200'] }));
  site = await servePages();
  await owner.allow(site.origin, 'Act');
});

test('blank arguments, an address with no scheme, a tab beside its ref and a file with no hash all work', async () => {
  const url = site.page(`<button onclick="record('next')">Next</button>
    <input type=file aria-label=File onchange="files[0].text().then(record)">`);
  const page = await agent.must('open', { url: url.replace('http://', ''), browser: null, wait_for_previous: true });
  const { tab } = await agent.must('snapshot', { tab: page.tab, within: '', find: '', cursor: '', max_bytes: null });
  await agent.must('activate', { tab, ref: refIn(page, 'Next'), gesture: 'Click' });
  const { files } = await agent.must('upload', {
    tab,
    ref: refIn(page, 'File'),
    files: { name: 'a.txt', base64: btoa('hello') },
  });
  expect(files).toEqual([{ name: 'a.txt', size: 5, sha256: createHash('sha256').update('hello').digest('hex') }]);
  await expect.poll(() => site.records).toEqual(['next', 'hello']);
});

test('a label matches in another normal form or with another apostrophe, and an exact one comes first', async () => {
  const labels = ['None', 'Côte d’Ivoire'.normalize('NFD'), "L'Aquila", 'L’Aquila', "Hawai'i"];
  const options = labels.map((label, index) => `<option value=${index}>${label}`).join('');
  const url = site.page(`<meta charset=utf-8><select aria-label=Place onchange="record(value)">${options}</select>
    <p>We’ve saved it</p>`);
  const ref = refIn(await agent.must('open', { url }), 'Place');
  for (const [value, chosen] of [
    ["Côte d'Ivoire", '1'],
    ['L’Aquila', '3'],
    ["L'Aquila", '2'],
    ['Hawai’i', '4'],
  ]) {
    await agent.must('fill', { fields: [{ ref, value }] });
    await expect.poll(() => site.records.at(-1)).toBe(chosen);
  }
  expect((await agent.call('fill', { fields: [{ ref, value: 'Lʼaquila' }] })).message).toContain('several options');
  await agent.must('wait', { text: "We've saved" });
  expect((await agent.must('snapshot', { find: "we've" })).text).toContain('We’ve saved it');
});

test('a list of several takes its labels as JSON in a string, and "" for none', async () => {
  const url = site.page(`<select multiple aria-label=Colours onchange="record(selectedOptions.length)">
    <option>Red<option>Green<option>Blue</select>`);
  const ref = refIn(await agent.must('open', { url }), 'Colours');
  site.records.length = 0;
  for (const value of ['["Red","Green"]', '']) await agent.must('fill', { fields: [{ ref, value }] });
  await expect.poll(() => site.records).toEqual([2, 0]);
});

test("a screenshot's result stays under 1 MiB, however busy the picture", async () => {
  const url = site.page(`<body style="margin:0"><canvas style="display:block" width=1920 height=1200></canvas><script>
    const pen = document.querySelector('canvas').getContext('2d'), picture = pen.createImageData(1920, 1200);
    picture.data.forEach((_, at) => { picture.data[at] = at % 4 === 3 ? 255 : Math.random() * 256; });
    pen.putImageData(picture, 0, 0);
  </script>`);
  await agent.must('open', { url });
  const result = await agent.client.callTool({ name: 'screenshot', arguments: {} });
  expect(result.content[1].mimeType).toBe('image/jpeg');
  expect(JSON.stringify(result).length).toBeLessThan(2 ** 20);
});
