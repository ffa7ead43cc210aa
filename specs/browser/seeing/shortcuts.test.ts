// Where reading takes a faster way, it must give what the plain way would.
import { beforeAll, expect, test } from 'vitest';
import { refIn, servePages, startPaired } from '../../support/index.ts';
import { outlineOf, stage, times } from '../../support/seeing.ts';

let agent, site, show, run;

beforeAll(async () => {
  const setup = await startPaired();
  site = await servePages();
  await setup.owner.allow(site.origin, 'Act');
  agent = setup.agent;
  ({ show, run } = stage(setup, site));
});

test('a long list leaves out the same unseen text as a short one', async () => {
  const unseen = ['opacity:0', 'color:#fff', 'font-size:1px', 'visibility:hidden', 'position:absolute;left:-999px'];
  const row = `<div>Seen ${unseen.map((style) => `<b style="${style}">Unseen</b>`).join('')}
    <details><summary>More</summary>Unseen</details><div inert><a href=#a>Open</a></div></div>`;
  const short = outlineOf(await show(row));
  expect(short).toBe('"Seen"\n@ button "More" [collapsed]\n@ link "Open" [unreachable: inert]');
  expect(outlineOf(await show(row.repeat(60)))).toBe(times(60, () => `${short}\n`).trimEnd());
});

test('a long list has the words that a style sheet draws, and text on a picture', async () => {
  const style = '<style>a::before{content:"New "}a::after{content:" unseen";opacity:0}</style>';
  const row = `<div style="color:#fff;background:linear-gradient(#000,#333)"><p>Light</p>
    <p style="background:#fff">Unseen</p><a href=#a>Open</a></div>`;
  const lines = times(60, () => '"Light"\n@ link "New Open"\n').trimEnd();
  expect(outlineOf(await show(style + row.repeat(60)))).toBe(lines);
});

test('a cursor gives the rows as they are now, though they were read ahead', async () => {
  const row = (n) =>
    `<li><span>Invoice ${n}</span> <button onclick="record(parentNode.firstChild.innerText)">Pay</button>`;
  await show(`<ul>${times(12, row)}</ul>`);
  const first = await agent.must('snapshot', { max_bytes: 256 });
  expect(first.text).not.toContain('Invoice 12');
  await run("document.querySelector('li:last-child span').firstChild.data = 'Refund 12'");
  const rest = await agent.must('snapshot', { cursor: first.cursor });
  const listed = `${first.text}${rest.text}`.match(/(Invoice|Refund) \d+/g);
  expect(listed.join(', ')).toBe(`${times(11, (n) => `Invoice ${n}, `)}Refund 12`);
  await agent.must('activate', { ref: rest.text.match(/Refund 12"\s+(e\w+)/)[1] });
  await expect.poll(() => site.records).toEqual(['Refund 12']);
});

test('what one action scrolled into view is what the next is compared with', async () => {
  await show(`<style>:checked + p{display:none}</style>${times(2000, (n) => `<p>Row ${n}</p>`)}
    <div><button>Go</button><input type=checkbox aria-label=Hide><p>Terms</p></div>`);
  const [go, hide] = [await agent.must('snapshot', { find: 'Go' }), await agent.must('snapshot', { find: 'Hide' })];
  expect(outlineOf(await agent.must('activate', { ref: refIn(go, 'Go') }))).toBe('');
  expect(outlineOf(await agent.must('activate', { ref: refIn(hide, 'Hide') }))).toBe(
    '@ checkbox "Hide" [checked]\n(gone: "Terms")',
  );
});

test('a field is named by the labels that the browser gives it, in their order', async () => {
  const page = await show(`<label for=a>Before</label><label>around <input id=a></label><label for=a>after</label>
    <label>First only <input><input></label>
    <label for=b>Twin</label><input id=b><input id=b>
    <label for=a hidden><input></label>
    <div><template shadowrootmode=closed><label for=a>Inner</label><input id=a></template></div>`);
  const names = [...outlineOf(page).matchAll(/@ textbox(?: "(.*)")?/g)].map(([, name]) => name ?? '');
  expect(names).toEqual(['Before around after', 'First only', '', 'Twin', '', 'Inner']);
});

test('a ref holds when its label has a widget with unseen text in it', async () => {
  const page = await show(`<label><input type=checkbox onchange="record(checked)"> Remind me
    <span role=combobox>daily<b style="opacity:0">unseen</b></span></label>`);
  await agent.must('activate', { ref: refIn(page, 'Remind me daily') });
  await expect.poll(() => site.records).toEqual([true]);
});

test('a link is no longer what it was once a new base leads it elsewhere', async () => {
  const ref = refIn(await show('<a href=next>Go</a>'), 'Go');
  await run("document.head.append(Object.assign(document.createElement('base'), { href: '/other/' }))");
  expect(await agent.call('activate', { ref })).toMatchObject({ error: 'element_changed' });
  expect(site.requests.filter(({ path }) => path.endsWith('/next'))).toEqual([]);
});

test('a link keeps its ref when a link to a bare # is followed', async () => {
  const page = await show(`<a href=# onclick="record('pressed')">More</a>`);
  for (let press = 0; press < 2; press++) await agent.must('activate', { ref: refIn(page, 'More') });
  await expect.poll(() => site.records).toEqual(['pressed', 'pressed']);
});
