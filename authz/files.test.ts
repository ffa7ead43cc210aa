import { expect, test } from 'vitest';
import { decideReading } from './files.ts';

const site = 'https://shop.example';
const policy = (switches: object, origin = site) => ({
  switches: { enabled: true, pageControl: false, sending: false, ...switches },
  sites: [{ origin, mode: 'read' as const }],
  grants: [],
});
const ON = { readingFiles: true };

test.each([
  ['from before the switch', policy({}), 'disabled'],
  ['that is paused', policy({ ...ON, enabled: false }), 'disabled'],
  ['that no longer allows the site', policy(ON, 'https://other.example'), 'site_not_allowed'],
  ['that has the switch and the site', policy(ON), 'allow'],
])('reading a download, in a browser %s', (_case, settings, outcome) => {
  const decision = decideReading(settings, 'ada', { site, name: 'bill.pdf' }, 0);
  expect(decision.verdict === 'deny' ? decision.code : decision.verdict).toBe(outcome);
});
