// The guards against repeats change how a form's request leaves. No ordinary send may come to harm by that.
import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { FormDesk, TITLE } from '../support/form-desk.ts';
import { inlineFile, refIn } from '../support/index.ts';

const RUNS = 200;
const FILE_BYTES = [10, 10, 50_000, 10, 1_000_000, 10, 10, 10, 10, 10, 20_000_000];
const SERVER_MS = [0, 0, 0, 0, 800, 0, 0, 0, 0, 0, 0, 0, 3000];
const FIELDS =
  '<label>Title <input name=title></label><label>File <input type=file name=file></label><button>Go</button>';
const byScript = (request) =>
  `<form id=form>${FIELDS}</form><script>form.onsubmit = async (event) => {
    event.preventDefault(); const body = new FormData(form); ${request}; document.body.textContent = 'Saved'; }</script>`;
const PAGES = [
  `<form method=post enctype=multipart/form-data action=add>${FIELDS}</form>`,
  `<form method=post enctype=multipart/form-data action=moved>${FIELDS}</form>`,
  byScript("await fetch('add', { method: 'POST', body, headers: { 'x-token': 'abc' } })"),
  byScript(
    "await new Promise((onload) => { const xhr = Object.assign(new XMLHttpRequest(), { onload }); xhr.open('POST', 'add'); xhr.send(body); })",
  ),
];

test(`${RUNS} ordinary sends, large and slow ones among them, each arrive once and whole`, async () => {
  const desk = await FormDesk.start();
  const { sender, site } = desk;
  let expecting = 0;
  for (let run = 0; run < RUNS; run++) {
    const arrivals = [];
    const content = createHash('shake256', { outputLength: FILE_BYTES[run % FILE_BYTES.length] / 2 })
      .update(`${run}`)
      .digest('hex');
    const form = await desk.open({
      page: (_, response) =>
        void response.setHeader('set-cookie', `run=${run}; HttpOnly; SameSite=Strict`).end(PAGES[run % PAGES.length]),
      moved: (_, response) => void response.writeHead(307, { location: 'add' }).end(),
      async add({ headers, body }) {
        expecting += Number(headers.expect !== undefined);
        const { cookie, origin, referer, 'sec-fetch-site': from } = headers;
        arrivals.push({ cookie, origin, referer, from, isWhole: body.includes(TITLE) && body.includes(content) });
        await sleep(SERVER_MS[run % SERVER_MS.length]);
        return '<p>Saved</p>';
      },
    });
    await sender.agent.must('upload', { ref: refIn(form.page, 'File'), files: [inlineFile('data.txt', content)] });
    const { outcome } = await sender.send({ ref: refIn(form.page, 'Go'), expect: 'Saved' });
    const arrival = {
      cookie: `run=${run}`,
      origin: site.origin,
      referer: form.page.url,
      from: 'same-origin',
      isWhole: true,
    };
    expect({ run, outcome, arrivals }).toEqual({ run, outcome: 'sent', arrivals: [arrival] });
    site.requests.length = 0;
  }
  // A redirected request goes on without the header.
  expect(expecting).toBe(RUNS * 0.75);
});
