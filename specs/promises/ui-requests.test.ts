import { beforeAll, expect, test } from 'vitest';
import { extensionUrl } from '../../cli/browser/browser.ts';
import { workerOf } from '../support/chrome-ui.ts';
import { type PageServer, refIn, type Setup, servePages, startPaired } from '../support/index.ts';
import { requestFor } from '../support/sender.ts';

let setup: Setup;
let site: PageServer;
let request;
let approval;

const ask = (message) => chrome.runtime.sendMessage(message);

beforeAll(async () => {
  const routes = { '/': '<form method="post" action="/pay"><button>Pay</button></form>', '/pay': 'Paid' };
  [setup, site] = await Promise.all([startPaired(), servePages(routes)]);
  await setup.owner.allow(site.origin, 'Ask');
  await setup.owner.set('Allow sending', true);
  const page = await setup.agent.must('open', { url: site.origin });
  request = requestFor(await setup.agent.must('seal', { ref: refIn(page, 'Pay'), expect: 'Paid' }));
  await setup.agent.must('send', { ...request, wait_ms: 0 });
  const view = () =>
    new Promise((resolve) => chrome.runtime.connect({ name: 'owner-view' }).onMessage.addListener(resolve));
  const { cards } = await setup.owner.onPage('options.html', (ui) => ui.page.eval(view));
  approval = { request: 'answerSend', params: { id: cards[0].id, digest: request.digest, approve: true } };
});

const payments = () => site.requests.filter(({ method }) => method === 'POST');

test.each(['copilot', 'popup', 'options'])('the %s page cannot approve a send', async (name) => {
  const page = await setup.browser.open(extensionUrl(`${name}.html`));
  expect(await page.eval(ask, approval)).toMatchObject({ failure: { error: 'denied' } });
  await page.close();
});

test("the extension's script in a site's page cannot approve a send", async () => {
  const worker = await workerOf(setup.browser);
  const reply = await worker.eval(
    async (url, message) => {
      const [{ id: tabId }] = await chrome.tabs.query({ url });
      const func = (sent) => chrome.runtime.sendMessage(sent);
      return (await chrome.scripting.executeScript({ target: { tabId }, func, args: [message] }))[0].result;
    },
    `${site.origin}/`,
    approval,
  );
  await worker.detach();
  expect(reply).toMatchObject({ failure: { error: 'denied' } });
});

test('the same message from the approvals page does approve, and nothing went before it', async () => {
  expect(await setup.agent.must('send', { ...request, wait_ms: 0 })).toMatchObject({ reason: 'awaiting_approval' });
  expect(payments()).toEqual([]);
  await setup.owner.onPage('approvals.html', (ui) => ui.page.eval(ask, approval));
  expect((await setup.agent.must('send', request)).outcome).toBe('sent');
  expect(payments()).toHaveLength(1);
});
