// Addresses that act, on real Roundcube.
import { beforeAll, expect, test } from 'vitest';
import { servePages, startPaired } from '../support/index.ts';
import { startRoundcube } from '../support/roundcube.ts';
import { ACTING, accountOf, furnish } from '../support/roundcube-account.ts';

const COMPOSER = '?_task=mail&_action=compose&_to=bob@example.test';
const DELETION = ACTING[0];

let agent, owner, browser, mail, tracker, before;

beforeAll(async () => {
  [{ agent, owner, browser }, mail, tracker] = await Promise.all([startPaired(), startRoundcube(), servePages()]);
  await furnish(mail, browser, tracker.origin);
  before = accountOf(mail);
});

async function expectRefused(address) {
  expect({ address, ...(await agent.call('open', { url: mail.url + address })) }).toMatchObject({ error: 'read_only' });
}

test('under "Read for 1 hour", not even the first address acts, though no page of the site has been seen', async () => {
  await agent.call('open', { url: mail.url });
  await browser.preapprove(`${new URL(mail.url).origin}/*`);
  await owner.answer('Read for 1 hour');
  for (const address of [...ACTING, DELETION.replaceAll(/([?&])_/g, '$1.'), COMPOSER]) await expectRefused(address);
  expect((await agent.must('tabs')).tabs).toEqual([]);

  await agent.must('open', { url: mail.url });
  await expectRefused('?skin=elastic');
  for (const address of ACTING)
    expect((await agent.call('navigate', { url: mail.url + address })).error).toBe('read_only');
  expect([accountOf(mail), tracker.requests]).toEqual([before, []]);
});

test('under "Read", mail, contacts and settings can all be looked at', async () => {
  for (const [address, shown] of [
    ['?_task=mail&_action=show&_mbox=INBOX&_uid=1', 'About the'],
    ['?_task=addressbook&_action=show&_source=0&_cid=1', 'bob@example.test'],
    ['?_task=settings&_action=responses', 'Stock answer'],
  ]) {
    expect((await agent.must('navigate', { url: mail.url + address })).text).toContain(shown);
    for (const go of ['reload', 'back', 'forward']) await agent.must('navigate', { go });
  }
  expect([accountOf(mail), tracker.requests]).toEqual([before, []]);
});

test("`read` does not show the session's token in an attachment's link", async () => {
  mail.receive(
    'Subject: File\nContent-Type: application/zip\nContent-Disposition: attachment; filename=a.zip\n\nzip\n',
  );
  const { url } = await agent.must('navigate', { url: `${mail.url}?_task=mail&_action=show&_mbox=INBOX&_uid=4` });
  const token = await (await browser.find((target) => target.url === url, 'the message')).eval(
    '() => rcmail.env.request_token',
  );
  const { text } = await agent.must('read');
  expect(text).toContain('_token=[secret]');
  expect(text).not.toContain(token);
  before = accountOf(mail);
});

test("a path that has shown other software is free of Roundcube's rules, and no other is", async () => {
  const board = await servePages({ '/board': 'Tasks' });
  await owner.allow(board.origin, 'Read');
  const load = (path) => agent.call('open', { url: board.origin + path });
  expect((await load('/board?_task=17')).error).toBe('read_only');
  await load('/board');
  expect((await load('/board?_task=17')).text).toContain('Tasks');
  expect((await load('/mail/?_task=logout')).error).toBe('read_only');
});

test("another site's redirect does not get round that", async () => {
  const leadingTo = (address) => (_request, response) =>
    void response.writeHead(302, { location: mail.url + address }).end();
  const script = `<script>location = '${mail.url}${DELETION}'</script>`;
  const portal = await servePages({
    '/act': leadingTo(DELETION),
    '/script': script,
    '/mail': leadingTo('?_task=mail'),
  });
  await owner.allow(portal.origin, 'Read');
  for (const tool of ['open', 'navigate']) {
    for (const path of ['/act', '/script'])
      expect(await agent.call(tool, { url: portal.origin + path })).toMatchObject({ redirect: mail.url + DELETION });
    expect((await agent.must(tool, { url: `${portal.origin}/mail` })).title).toContain('Inbox');
  }
  expect(accountOf(mail)).toEqual(before);
});

test('under "Ask" and "Act", a composer is free, and an address that may act asks each time', async () => {
  await owner.allow(mail.url);
  for (const mode of ['Ask', 'Act']) {
    await owner.setMode(mail.url, mode);
    expect((await agent.must('open', { url: mail.url + COMPOSER })).text).toContain('Subject');
    const opening = agent.call('open', { url: mail.url + DELETION });
    const card = await owner.answer('Deny');
    expect(card).toContain('delete-response');
    expect(card).not.toContain('Allow for 1 hour');
    expect((await opening).error).toBe('denied');
  }
  expect(accountOf(mail)).toEqual(before);
});

test('"Allow once" loads it once: neither a reload nor the history repeats it unasked', async () => {
  await agent.must('open', { url: mail.url });
  const loading = agent.call('navigate', { url: mail.url + DELETION });
  await owner.answer('Allow once');
  await loading;
  expect(accountOf(mail)).toMatchObject({ responses: [{ del: 1 }] });
  for (const [go, then] of [['reload', 'back'], ['forward']]) {
    const repeating = agent.call('navigate', { go });
    await owner.answer('Deny');
    expect((await repeating).error).toBe('denied');
    if (then) await agent.must('navigate', { go: then });
  }
});

test('each address that is refused does act when a person loads it', async () => {
  for (const address of ACTING.slice(1)) {
    const earlier = JSON.stringify([accountOf(mail), tracker.requests.length]);
    const page = await browser.open(mail.url + address);
    await expect
      .poll(() => JSON.stringify([accountOf(mail), tracker.requests.length]), { message: address })
      .not.toBe(earlier);
    await page.close();
  }
});
