import { expect, test } from 'vitest';
import { UI_REQUESTS } from '../actions/ui.ts';
import { isFromPage } from './ui.ts';

const OWN = 'chrome-extension://own';
const APPROVALS = { id: 'own', origin: OWN, url: `${OWN}/approvals.html` };

test.each([
  [APPROVALS, true],
  [{ ...APPROVALS, url: `${OWN}/approvals.html?from=badge#top` }, true],
  [{ ...APPROVALS, url: `${OWN}/copilot.html?tab=1` }, false],
  [{ ...APPROVALS, url: `${OWN}/copilot.html?/approvals.html` }, false],
  [{ ...APPROVALS, url: `${OWN}/popup.html#/approvals.html` }, false],
  [{ ...APPROVALS, url: undefined }, false],
  [{ ...APPROVALS, id: 'other' }, false],
  [{ id: 'own', origin: 'https://site.test', url: 'https://site.test/approvals.html' }, false],
  [{ ...APPROVALS, origin: 'https://site.test' }, false],
  [undefined, false],
])('%j is the approvals page: %s', (sender, is) => {
  expect(isFromPage(sender, ['approvals'], 'own')).toBe(is);
});

test('only the approvals page answers an agent', () => {
  for (const name of ['answerSend', 'settleSend', 'answer', 'answerFile']) {
    expect(UI_REQUESTS[name].pages).toEqual(['approvals']);
  }
});

test("beyond its own conversation, the copilot's page can only ask Chrome for a site", () => {
  const names = Object.keys(UI_REQUESTS).filter((name) => UI_REQUESTS[name].pages.includes('copilot'));
  expect(names.filter((name) => !name.startsWith('copilot'))).toEqual(['allowSites']);
});
