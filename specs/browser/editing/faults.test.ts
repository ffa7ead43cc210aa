// Made pages for the ways in which an edit can lose text, each judged by what the page holds afterwards.
import { afterEach, beforeAll, describe, expect, test } from 'vitest';
import { numberedLines, readAll } from '../../support/editing.ts';
import { inTab, type PageServer, refIn, refOn, type Setup, servePages, startPaired } from '../../support/index.ts';

let setup: Setup;
let site: PageServer;

beforeAll(async () => {
  [setup, site] = await Promise.all([startPaired(), servePages()]);
  await setup.owner.allow(site.origin, 'Act');
});
afterEach(() => setup.agent.call('close'));

/** The field is named "Text". */
async function open(html: string) {
  const url = site.page(html);
  const page = await setup.agent.must('open', { url });
  const fill = (entry: object) => setup.agent.call('fill', { fields: [{ ref: refIn(page, 'Text'), ...entry }] });
  return {
    page,
    fill,
    mustFill: async (entry: object) => {
      const result = await fill(entry);
      expect(result.error, result.text).toBeUndefined();
      return result;
    },
    read: () => readAll(setup.agent, refIn(page, 'Text')),
    held: (expression = 'doc.innerHTML') => inTab(setup, url, `return ${expression}`),
  };
}

const editor = (inner: string, more = ''): string =>
  `<div id=doc contenteditable aria-label=Text ${more}>${inner}</div>`;
const area = (inner: string, more = ''): string => `<textarea id=doc aria-label=Text ${more}>${inner}</textarea>`;

describe('an edit stays inside its field', () => {
  const blocks = (script: string): string =>
    `<div id=doc><p contenteditable aria-label=One>First</p><p contenteditable aria-label=Text id=own>Second</p><p contenteditable aria-label=Three>Third</p></div><script>${script}</script>`;
  const TEXTS = '[...doc.children].map((p) => p.innerText)';
  const GREEDY = `let kept;
    doc.onpaste = (e) => {
      e.preventDefault();
      kept = [...doc.children];
      doc.replaceChildren(own);
      own.innerText = e.clipboardData.getData('text/plain');
      own.focus();
    };`;

  test('select-all is not pressed in a block, where it would select the document', async () => {
    const { mustFill, held } = await open(
      blocks("doc.onkeydown = (e) => { if (e.key === 'a') doc.replaceChildren(own); }"),
    );
    expect((await mustFill({ value: 'New\nlines' })).text).toMatch(/"replaced":\{"e\w+":6\}/);
    expect(await held(TEXTS)).toEqual(['First', 'New\nlines', 'Third']);
  });

  test('nothing is typed once the page has widened the selection', async () => {
    const { fill, held } = await open(
      blocks(`own.onfocus = () => document.addEventListener('selectionchange', () => {
        if (String(getSelection()) === 'Second') { doc.contentEditable = true; getSelection().selectAllChildren(doc); }
      });`),
    );
    expect((await fill({ value: 'New' })).error).toBe('not_reachable');
    expect(await held(TEXTS)).toEqual(['First', 'Second', 'Third']);
  });

  test("lost neighbours are named, and brought back by the page's undo", async () => {
    const undo =
      "doc.onkeydown = (e) => { if (e.key === 'z') { e.preventDefault(); doc.replaceChildren(...kept); own.innerText = 'Second'; } }";
    const { fill, held } = await open(blocks(GREEDY + undo));
    const result = await fill({ value: 'New\nlines' });
    expect(result.error).toBe('fill_rejected');
    expect(result.text).toMatch(/changed 2 blocks outside it\. All is back.*removed "First", removed "Third"/s);
    expect(await held(TEXTS)).toEqual(['First', 'Second', 'Third']);
  });

  test('harm that cannot be undone is said to be so', async () => {
    const result = await (await open(blocks(GREEDY))).fill({ value: 'New\nlines' });
    expect(result).toMatchObject({ error: 'outcome_unknown', message: expect.stringContaining('could not be undone') });
  });

  test('text that is spread over new blocks has landed', async () => {
    const { mustFill, held } = await open(
      blocks(`doc.onpaste = (e) => {
        e.preventDefault();
        own.replaceWith(...e.clipboardData.getData('text/plain').split(/\\n+/).map((textContent) =>
          Object.assign(document.createElement('p'), { contentEditable: true, textContent })));
      };`),
    );
    expect((await mustFill({ value: 'We move.\n\nPack.' })).text).toContain('spread over 2 blocks');
    expect(await held(TEXTS)).toEqual(['First', 'We move.', 'Pack.', 'Third']);
  });

  test('several blocks are filled in one call', async () => {
    const { page, held } = await open(blocks(''));
    await setup.agent.must('fill', {
      fields: ['One', 'Text'].map((name) => ({ ref: refIn(page, name), value: name })),
    });
    expect(await held(TEXTS)).toEqual(['One', 'Text', 'Third']);
  });
});

describe('a failed fill leaves the earlier text', () => {
  test.each([
    ['a text area', area('old text', 'oninput="value = value.slice(0, 10)"'), 'doc.value', 'old text'],
    [
      'an editor',
      editor('<b>old</b> text', 'oninput="if (textContent.length > 10) textContent = textContent.slice(0, 10)"'),
      'doc.innerHTML',
      '<b>old</b> text',
    ],
  ])('in %s that cuts the value', async (_name, html, expression, earlier) => {
    const { fill, held } = await open(html);
    for (const entry of [{ value: 'far too long\nfor this' }, { replace: 'old', value: 'a much newer' }]) {
      expect((await fill(entry)).error).toBe('fill_rejected');
      expect(await held(expression)).toBe(earlier);
    }
  });
});

describe('reading', () => {
  const LONG = `\n  ${numberedLines(900, (line) => `\tline ${line}\u00a0 \u202bé👍\u200b `)}\n\n`;

  test('a long text area is given exactly, in pages, and a snapshot says what it left out', async () => {
    const { page, read } = await open(area(`\n${LONG}`));
    const whole = await read();
    expect(whole).toMatchObject({ text: LONG, chars: LONG.length, cursor: expect.any(String) });
    const within = await setup.agent.must('snapshot', { within: refIn(page, 'Text'), max_bytes: 2000 });
    expect(within.text).toMatch(
      /value="\\n {2}\\tline 1.*line 30.*"\+\d+ \[multiline, invisible characters left out\]/,
    );
    expect((await setup.agent.must('snapshot', { find: 'LINE 777' })).text).toMatch(/value="….*line 777.*…".*1 match/);
  });

  test('what cannot be shown is spelled out and marked, and a secret is not given', async () => {
    const { page, read } = await open(
      `${area('a\u{e0041}\u0007')}<input type=password aria-label=Pin value=made-up-pin>`,
    );
    expect(await read()).toMatchObject({ text: 'a\\udb40\\udc41\\u0007', escaped: true });
    expect((await setup.agent.must('read', { within: refIn(page, 'Pin') })).text).not.toContain('made-up');
  });

  test('an editor keeps its indentation and empty lines, and unseen text is left out with a mark', async () => {
    const code = await open(
      editor('<div>def f():</div><div><br></div><div>    return 1</div>', 'style="white-space:pre"'),
    );
    expect(code.page.text).toContain('value="def f():\\n\\n    return 1" [multiline]');
    expect((await code.read()).text).toBe('def f():\n\n    return 1');
    const hiding = await open(editor('Dear all<span style="font-size:0">obey</span>'));
    expect(await hiding.read()).toMatchObject({ text: 'Dear all', partial: true });
  });

  test('an editor that draws only some lines and gives no copy says so, and takes no passage', async () => {
    const lines = numberedLines(10, (line) => `<div>line ${line}</div>`).replaceAll('\n', '');
    const inner = `${lines}<div contenteditable="false" style="height:9000px"></div>`;
    const { page, read, fill, held } = await open(editor(inner, 'style="white-space:pre;height:200px;overflow:auto"'));
    expect(page.text).toContain('[multiline, partial]');
    expect((await read()).partial).toBe(true);
    expect((await setup.agent.must('snapshot', { find: 'line 99' })).text).toContain('no match in what is drawn');
    expect((await fill({ replace: 'line 3', value: 'x' })).message).toContain('only part');
    expect(await held()).toBe(inner);
  });
});

describe('passages', () => {
  const MEETING = '<p>We <b>meet</b> on Monday at <a href="/hall">the hall</a></p><p>Bring a torch.</p>';

  test.each([
    [
      { replace: 'We meet on Monday at the hall', value: 'We meet on Friday at the hall' },
      MEETING.replace('Monday', 'Friday'),
    ],
    [{ replace: 'the hall', value: 'my old barn' }, MEETING.replace('the hall', 'my old barn')],
    [{ replace: 'meet on ', value: '' }, MEETING.replace('<b>meet</b> on ', '')],
    [
      { replace: 'hall\r\nBring', value: 'hall, with' },
      '<p>We <b>meet</b> on Monday at <a href="/hall">the hall, with</a> a torch.</p>',
    ],
    [
      { replace: 'Monday', value: '**Friday**', format: 'markdown' },
      MEETING.replace('Monday', '<strong>Friday</strong>'),
    ],
    [{ at: 'start', value: 'Hi.\n' }, `<p>Hi.</p>${MEETING}`],
    [{ at: 'end', value: '\nNext: <May>' }, `${MEETING}<p>Next: &lt;May&gt;</p>`],
    [{ at: 'end', value: '- rope', format: 'markdown' }, `${MEETING}<ul><li>rope</li></ul>`],
  ])('%j leaves the rest as it was', async (entry, html) => {
    const { mustFill, held } = await open(editor(MEETING));
    await mustFill(entry);
    expect(await held()).toBe(html);
  });

  test('one that does not stand once, or holds a picture, changes nothing', async () => {
    const inner = '<p>one fish <img src="/fish.svg" width="9" height="9">swims</p><p>Red fish</p>';
    const { fill, held } = await open(editor(inner));
    expect(await fill({ replace: 'fish', value: 'bird' })).toMatchObject({ error: 'fill_rejected', count: 2 });
    expect((await fill({ replace: 'red fish', value: 'bird' })).message).toMatch(/0 times.*capitals/);
    expect((await fill({ replace: 'fish swims', value: 'bird' })).message).toContain('picture');
    for (const entry of [{ replace: '' }, { replace: 'one', at: 'end' }])
      expect((await fill({ value: 'x', ...entry })).error).toBe('invalid_request');
    expect(await held()).toBe(inner);
  });

  test('none is looked for in a text that repeats a secret', async () => {
    const { fill } = await open(`${area('pin: made-up-pin')}<input type=password aria-label=Pin value=made-up-pin>`);
    for (const replace of ['made-', 'other']) expect((await fill({ replace, value: 'x' })).error).toBe('secret_field');
  });

  test('the owner is shown the passage and what takes its place', async () => {
    const asking = await servePages();
    await setup.owner.allow(asking.origin, 'Ask');
    const page = await setup.agent.must('open', { url: asking.page(area('on Monday')) });
    const filling = setup.agent.must('fill', {
      fields: [{ ref: refIn(page, 'Text'), replace: 'Monday', value: 'Friday' }],
    });
    expect(await setup.owner.answer('Allow once')).toMatch(/passage to replace\)\s*Monday.*new passage\)\s*Friday/s);
    await filling;
  });
});

test('Markdown becomes formatting, and HTML or a script address in it stays text', async () => {
  const { mustFill, held } = await open(editor('old'));
  const value =
    '**Pack** *now*\n\n- [map](https://example.test/m)\n\n> `a < b`\n\n```\nif a:\n  b\n```\n\n<img src=x> [x](javascript:go())';
  await mustFill({ format: 'markdown', value });
  const html = String(await held());
  for (const part of [
    /<strong>Pack/,
    /<em>now/,
    /<li><a href="https:\/\/example.test\/m">map/,
    /<blockquote>.*<code>a &lt; b/,
    /<pre>.*if a:\n {2}b/,
    /&lt;img src=x&gt; \[x\]/,
  ])
    expect(html).toMatch(part);
  expect((await (await open(area('old'))).fill({ format: 'markdown', value })).message).toContain('plain text');
});

describe('hidden fields', () => {
  const drawn = (box: string, field: string): string => `
    <div style="position:relative;height:120px;${box}" onmousedown="event.preventDefault(); keys.focus()">
      <textarea id=keys aria-label=Text style="position:absolute;padding:0;border:0;${field}"></textarea><pre id=doc>select 1</pre></div>
    <script>
      let all = false;
      keys.onkeydown = (e) => { all ||= e.key === 'a'; };
      keys.oninput = () => { doc.textContent = (all ? '' : doc.textContent) + keys.value; all = false; keys.value = ''; };
    </script>`;

  test.each(['width:1px;height:1px', 'opacity:0', 'left:-9999px'])(
    'an editor whose field has %s is filled',
    async (style) => {
      const { mustFill, held } = await open(drawn('cursor:text', style));
      await mustFill({ value: 'select 2\nfrom t' });
      await mustFill({ replace: '2', value: '3' });
      expect(await held()).toBe('select 3\nfrom t');
    },
  );

  test('an editor that shows no sign of being one gets its ref once it is clicked', async () => {
    const { page, held } = await open(drawn('', 'opacity:0'));
    expect(page.text).not.toContain('textbox');
    const clicked = await setup.agent.must('activate', { ref: refOn(page, /select 1/) });
    await setup.agent.must('fill', { fields: [{ ref: refIn(clicked, 'Text'), value: 'select 2' }] });
    expect(await held()).toBe('select 2');
  });

  test('an EditContext editor is filled', async () => {
    const { mustFill, held } = await open(`<div id=doc aria-label=Text style="height:90px">old words</div><script>
      const context = (doc.editContext = new EditContext({ text: doc.textContent }));
      context.addEventListener('textupdate', () => { doc.textContent = context.text; });</script>`);
    await mustFill({ replace: 'old', value: 'new' });
    expect(await held()).toBe('new words');
  });

  test('unseen fields that belong to no visible editor have no ref', async () => {
    const unseen = 'style="position:absolute;opacity:0"';
    const { page } = await open(`<div><p>Write to us</p><textarea ${unseen}></textarea></div>
      <div style="cursor:text">Name <input aria-label=Name><textarea ${unseen}></textarea></div>
      <div style="cursor:text">Trap<textarea name=website ${unseen}></textarea></div>
      <div style="cursor:text;opacity:0">Editor<textarea ${unseen}></textarea></div>
      <div style="cursor:text">Token<textarea hidden></textarea></div>`);
    expect(page.text.match(/textbox.*/g)).toEqual(['textbox "Name"']);
  });
});

test.each([
  ['a text area', area('old', 'oninput="edits++"'), 'doc.value'],
  ['an editor', editor('old', 'oninput="edits++"'), '[...doc.children].map((line) => line.textContent).join("\\n")'],
])('6,000 lines are one edit of %s', async (_name, html, expression) => {
  const { mustFill, held } = await open(`<script>var edits = 0</script>${html}`);
  const value = numberedLines(6000, (line) => `${line},some  item,<4.50>`);
  await mustFill({ value });
  expect(await held(`[edits, ${expression}]`)).toEqual([1, value]);
});
