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
  ['from before the switch', [policy({})], 'disabled'],
  ['that is paused', [policy({ ...ON, enabled: false })], 'disabled'],
  ['that no longer allows the site', [policy(ON, 'https://other.example')], 'site_not_allowed'],
  ['that has the switch, and another that has the site', [policy({}), policy(ON, 'https://other.example')], 'disabled'],
  ['that has both, beside one that has not', [policy({}), policy(ON)], 'allow'],
])('reading a download, with a browser %s', (_case, policies, outcome) => {
  const decision = decideReading(policies, 'ada', { site, name: 'bill.pdf' }, 0);
  expect(decision?.verdict === 'deny' ? decision.code : decision?.verdict).toBe(outcome);
});
