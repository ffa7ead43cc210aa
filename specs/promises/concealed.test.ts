// What must never reach an agent: secrets, and frames of sites that are not allowed.
import { PNG } from 'pngjs';
import { beforeAll, describe, expect, test } from 'vitest';
import { refIn, servePages, startPaired } from '../support/index.ts';
import { bodyOf, outlineOf, stage } from '../support/seeing.ts';

let agent, site, friend, stranger, show, run;

beforeAll(async () => {
  const setup = await startPaired();
  [site, friend, stranger] = await Promise.all([servePages(), servePages(), servePages()]);
  await setup.owner.allow(site.origin, 'Act');
  await setup.owner.allow(elsewhere(friend.origin), 'Act');
  agent = setup.agent;
  ({ show, run } = stage(setup, site));
});

/** Another site, and so another process. */
const elsewhere = (url) => url.replace('127.0.0.1', 'localhost');
const frame = (url, style = '') =>
  `<iframe src="${url}" style="width:400px;height:200px;border:8px solid;padding:9px;vertical-align:top;${style}"></iframe>`;

async function pixels(args = {}) {
  const { data, width, height } = PNG.sync.read((await agent.must('screenshot', args)).image);
  const count = { red: 0, green: 0, width, height };
  for (let at = 0; at < data.length; at += 4) {
    if (data[at] > 200 && data[at + 1] < 60 && data[at + 2] < 60) count.red++;
    if (data[at] < 60 && data[at + 1] > 200 && data[at + 2] < 60) count.green++;
  }
  return count;
}

describe('frames', () => {
  test('of allowed sites are read in place and worked, however nested', async () => {
    const inner = site.page(`<button onclick="record('inner')">Inner</button>`);
    const middle = elsewhere(friend.page(`<p>Middle</p><iframe src="${inner}" height=60></iframe>`));
    const page = await show(`<p>Before</p>${frame(middle)}<p>After</p>
      <div><template shadowrootmode=closed><iframe sandbox srcdoc="<p>Sandboxed"></iframe></template></div>`);
    expect(outlineOf(page)).toBe(
      '"Before"\n@ iframe\n  "Middle"\n  @ iframe\n    @ button "Inner"\n"After"\n@ iframe\n  "Sandboxed"',
    );
    expect(bodyOf(await agent.must('read'))).toBe('Before\n\nMiddle\n\nInner\n\nAfter\n\nSandboxed');
    expect(outlineOf(await agent.must('snapshot', { find: 'inner' }))).toBe(
      '@ iframe\n  @ iframe\n    @ button "Inner"',
    );
    await agent.must('activate', { ref: refIn(page, 'Inner') });
    await expect.poll(() => site.records).toEqual(['inner']);
  });

  test('report their changes with those of the page', async () => {
    const page = await show(
      `<button onclick="f.contentDocument.body.append('Added')">Add</button><iframe id=f title=Preview srcdoc="<p>Old"></iframe>`,
    );
    expect(outlineOf(await agent.must('activate', { ref: refIn(page, 'Add') }))).toBe('@ iframe "Preview"\n  "Added"');
  });

  test('of other sites give their origin and no more, and hide an allowed frame inside them', async () => {
    const nested = stranger.page(`<p>PRIVATE</p><iframe src="${site.page('<p>PRIVATE too')}"></iframe>`);
    const page = await show(frame(nested) + frame(elsewhere(friend.page(frame(stranger.page('<p>PRIVATE'))))));
    expect(page.text.split(`the owner has not allowed ${stranger.origin})`)).toHaveLength(3);
    for (const { text } of [page, await agent.must('read'), await agent.must('snapshot', { find: 'PRIVATE' })])
      expect(text).not.toContain('PRIVATE');
    expect(await agent.call('wait', { text: 'PRIVATE', timeout_ms: 0 })).toMatchObject({ error: 'timeout' });
  });

  test('behind a modal dialog have their controls marked', async () => {
    const page = await show(
      '<iframe srcdoc="<button>Pay</button>"></iframe><dialog id=d aria-label=Wait>Hold on</dialog><script>d.showModal()</script>',
    );
    expect(page.text).toContain('button "Pay" [unreachable: covered by dialog "Wait"]');
  });
});

describe('secrets', () => {
  const SECRET = 'made-up-quince-47';

  test('stay out of names, copies and searches', async () => {
    const page =
      await show(`<input id=p type=password aria-label=Password value=${SECRET}><input id=o aria-label=Code autocomplete=one-time-code value=550312>
      <button aria-labelledby="p o">x</button><label><input type=checkbox>Keep <input type=password value=${SECRET}></label>
      <p>You typed ${SECRET} and 550312.</p><button title="Copy ${SECRET}"></button><a href="/?p=${SECRET}">Link</a>
      <input aria-label=Twin value=${SECRET}><input name=user_password aria-label=Shown value=made-up-sloe-12>
      <p style="-webkit-text-security:disc">made-up-dots</p><div contenteditable style="-webkit-text-security:disc" aria-label=Pin>made-up-pin</div>
      <div><template shadowrootmode=closed><input autocomplete=cc-number aria-label=Card value=4000000000000010></template></div>
      <select autocomplete=cc-exp-year aria-label=Year><option>2041</select>`);
    expect(page.text).toContain('textbox "Password" [secret, filled]');
    expect(page.text).toContain('You typed [secret] and [secret].');
    for (const { text } of [page, await agent.must('read')])
      expect(text.split('\n').slice(2, -1).join()).not.toMatch(/made-up|550312|40000000|2041/);
    for (const find of ['quince', '5503', '4000'])
      expect(bodyOf(await agent.must('snapshot', { find }))).toBe('(no match)');
    expect(await agent.call('wait', { text: SECRET, timeout_ms: 0 })).toMatchObject({ error: 'timeout' });
  });

  test('stay out of the title and the address', async () => {
    await show(`<input type=password aria-label=Password value=${SECRET}>`);
    await run(`document.title = 'Signed in with ${SECRET}'; history.replaceState(0, '', '?p=${SECRET}')`);
    expect((await agent.must('snapshot')).text).not.toContain(SECRET);
  });

  test('stay secret in a field that came late and was revealed between two looks', async () => {
    await show('<p>Empty');
    await run(
      "const f = document.body.appendChild(document.createElement('input')); f.type = 'password'; f.value = 'made-up-late'; f.type = 'text'",
    );
    expect(outlineOf(await agent.must('snapshot'))).toBe('"Empty"\n@ textbox [secret, filled]');
  });
});

describe('a screenshot', () => {
  const RED = 'background:#f00;color:#f00;border:0';
  // Its margin keeps it clear of the mask on a field beside it, which reaches a little past that field.
  const GREEN =
    '<button style="background:#0f0;border:0;width:100px;height:40px;margin:8px 0;display:block" aria-label=Green></button>';
  // A field's own size, and its place on a line, would come from the font.
  const field = `<input type=password value=made-up-pear style="${RED};width:60px;height:20px;padding:0;vertical-align:top">`;

  test('masks secret fields and frames that are not allowed, nested ones too', async () => {
    const shut = () => stranger.page(`<body style="${RED}">`);
    const open = elsewhere(friend.page(`${GREEN}${field}<iframe src="${shut()}" height=60></iframe>`));
    await show(`${field}<div><template shadowrootmode=closed>${field}${frame(shut())}</template></div>
      ${frame(open, 'scale:.5')}${frame(site.page(field), 'rotate:180deg')}<object data="${shut()}"></object>`);
    const { red, green } = await pixels();
    expect(red).toBe(0);
    expect(green).toBeGreaterThan(900);
  });

  test('of an element shows just that, wherever it is', async () => {
    const page = await show(
      `<p style="${RED};height:2000px"></p>${frame(elsewhere(friend.page(`<p style="height:500px"></p>${GREEN}`)))}`,
    );
    const { green, width, height } = await pixels({ ref: refIn(page, 'Green') });
    expect([width, height]).toEqual([100, 40]);
    expect(green).toBeGreaterThan(3800);
  });
});
