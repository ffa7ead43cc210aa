import { expect, test } from 'vitest';
import { LIMITS } from '../../../actions/limits.ts';
import { shiftClock } from '../../support/chrome-ui.ts';
import { inTab } from '../../support/index.ts';
import { startSenderWithStandIns } from '../../support/sender.ts';
import { auditWideAndNarrow } from '../../ui/screens.ts';

const LETTER = `<div>Please <b class="planted">do</b> <span style="font-style: italic">not</span> be late:</div>
  <ol start="3"><li>Tea<ul><li>Green</li></ul></li><li>Cake</li></ol><blockquote onclick="x()">You wrote this.</blockquote>`;

test("a mail's lists, emphasis and quotes show in Postern's own elements, and its text is kept for 30 days", async () => {
  const { sender, gmail } = await startSenderWithStandIns();
  const { agent, setup, approvals: ui } = sender;
  await agent.must('open', { url: gmail.url });
  await agent.must('draft', { to: ['bob@example.test'], subject: 'Order', body: 'x' });
  const [{ url }] = (await agent.must('tabs')).tabs;
  const editor = '[...document.querySelectorAll("[g_editable=true]")].find((each) => each.checkVisibility())';
  await inTab(
    setup,
    url,
    `${editor}.innerHTML = trustedTypes.createPolicy('test', { createHTML: String }).createHTML(${JSON.stringify(LETTER)})`,
  );
  const { payload } = await sender.submit();
  await ui.offers('Deny');
  const drawn = await ui.page.eval<string>('() => document.querySelector(".formatted").innerHTML');
  expect(drawn.replaceAll(/<\/?div[^>]*>/g, '')).toBe(
    'Please <strong>do</strong> <em>not</em> be late:' +
      '<ol start="3"><li>Tea<ul><li>Green</li></ul></li><li>Cake</li></ol><blockquote>You wrote this.</blockquote>',
  );
  expect(await ui.page.eval('() => document.querySelector(".formatted").innerText')).toBe(payload.body);
  await auditWideAndNarrow(ui, 'send-formatted');

  await ui.answer('Deny');
  await ui.shows('You denied it.');
  await shiftClock(setup.browser, LIMITS.outboxMs - 3_600_000);
  await ui.type('Search the Outbox', 'nothing of the kind');
  await ui.shows('Nothing has those words.');
  await ui.type('Search the Outbox', 'cake');
  await ui.shows('You denied it.');
  await shiftClock(setup.browser, LIMITS.outboxMs);
  await ui.type('Search the Outbox', 'tea');
  await ui.shows('Nothing has those words.');
});
