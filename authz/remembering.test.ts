import { expect, test } from 'vitest';
import type { Mode, Policy } from '../actions/policy.ts';
import { type AccessRequest, decide } from './decide.ts';

const origin = 'https://chat.example.test';

function verdictOn(mode: Mode, request: Partial<AccessRequest>) {
  const policy: Policy = {
    switches: { enabled: true, pageControl: true, sending: true },
    sites: [{ origin, mode, profile: 'chat' }],
    grants: [],
  };
  return decide(
    policy,
    { effect: 'change', agent: 'a', origin, control: 'unknown', isRemembered: true, ...request },
    0,
  );
}

test.each(['ask', 'act'] as const)('under %s a remembered control is free only while no write can leave', (mode) => {
  expect(verdictOn(mode, {})).toMatchObject({ verdict: 'allow', holdsForms: true, holdsWrites: true });
  expect(verdictOn(mode, { submitsPost: true }).verdict).toBe('ask');
  expect(verdictOn(mode, { control: 'sending' })).toMatchObject({ code: 'send_requires_seal' });
});

test('it counts for nothing under "Read", or while a send waits', () => {
  expect(verdictOn('read', {})).toMatchObject({ code: 'read_only' });
  expect(verdictOn('act', { sendWaiting: true }).verdict).toBe('deny');
});
