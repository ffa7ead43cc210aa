import { expect, test } from 'vitest';
import { siteProfileSchema } from '../../../actions/profile.ts';
import { BUILT_IN_PROFILES } from './built-in.ts';

test.each(BUILT_IN_PROFILES)('$id is plain data under the schema that imported profiles meet', (profile) => {
  expect(siteProfileSchema.parse(JSON.parse(JSON.stringify(profile)))).toEqual(profile);
});

test.each(BUILT_IN_PROFILES)('$id seals and gates by no label, which would depend on the UI language', (profile) => {
  const { account, composer, acknowledgement, controls } = profile;
  expect(JSON.stringify([account, composer, acknowledgement, controls.sending])).not.toMatch(
    /\[(aria-label|title|data-tooltip|placeholder|alt)\W?=/,
  );
});

test.each(['//evil.test/', '/\\evil.test', 'https://evil.test/', 'javascript:void 0'])(
  '%s is no page of the site',
  (page) => {
    const [profile] = BUILT_IN_PROFILES;
    expect(siteProfileSchema.safeParse({ ...profile, account: { ...profile.account, page } }).success).toBe(false);
  },
);
