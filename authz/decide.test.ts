import { describe, expect, test } from 'vitest';
import { ACTION_NAMES, ACTIONS } from '../actions/catalog.ts';
import { decide } from './decide.ts';

const NOW = 1_000_000;
const ORIGIN = 'https://shop.example';
const ALL_ON = { enabled: true, pageControl: true, sending: true };

const GRANTS = {
  none: [],
  live: [{ id: 'g', agent: 'ada', origin: ORIGIN, until: NOW + 1 }],
  lapsed: [{ id: 'g', agent: 'ada', origin: ORIGIN, until: NOW }],
  "another agent's": [{ id: 'g', agent: 'bea', origin: ORIGIN, until: NOW + 1 }],
  "another site's": [{ id: 'g', agent: 'ada', origin: `${ORIGIN}:8443`, until: NOW + 1 }],
};

const SITES = {
  unlisted: [{ origin: 'https://shop.example.evil.test', mode: 'act' }],
  lapsed: [{ origin: ORIGIN, mode: 'read', until: NOW }],
  read: [{ origin: ORIGIN, mode: 'read' }],
  ask: [{ origin: ORIGIN, mode: 'ask' }],
  act: [{ origin: ORIGIN, mode: 'act' }],
};

// Written from docs/permissions.md, by tool name, so that a wrong `effect` in the catalog fails here too.
const NO = 'site_not_allowed';
const TABLE = [
  {
    tools: 'tabs close handoff artifacts receipts shares',
    needs: ['enabled'],
    off: 'allow',
    read: 'allow',
    ask: 'allow',
    hour: 'allow',
    act: 'allow',
  },
  {
    tools: 'snapshot read screenshot wait',
    needs: ['enabled'],
    off: NO,
    read: 'allow',
    ask: 'allow',
    hour: 'allow',
    act: 'allow',
  },
  {
    tools: 'open navigate scroll',
    needs: ['enabled', 'pageControl'],
    off: NO,
    read: 'allow',
    ask: 'allow',
    hour: 'allow',
    act: 'allow',
  },
  {
    tools: 'fill upload activate download press drag dialog',
    needs: ['enabled', 'pageControl'],
    off: NO,
    read: 'read_only',
    ask: 'ask',
    hour: 'allow',
    act: 'allow',
  },
  {
    tools: 'draft seal',
    needs: ['enabled', 'pageControl'],
    off: NO,
    read: 'read_only',
    ask: 'allow',
    hour: 'allow',
    act: 'allow',
  },
  {
    tools: 'send',
    needs: ['enabled', 'pageControl', 'sending'],
    off: NO,
    read: 'read_only',
    ask: 'ask',
    hour: 'ask',
    act: 'ask',
  },
];

function outcome(policy, request) {
  const decision = decide(
    { switches: ALL_ON, grants: [], ...policy },
    { agent: 'ada', origin: ORIGIN, ...request },
    NOW,
  );
  return decision.verdict === 'deny' ? decision.code : decision.verdict;
}

function expected(row, switches, site, grant) {
  const off = row.needs.find((name) => !switches[name]);
  if (off) return off === 'sending' ? 'sending_disabled' : 'disabled';
  if (site === 'unlisted' || site === 'lapsed') return row.off;
  return site === 'ask' && grant === 'live' ? row.hour : row[site];
}

test.each(ACTION_NAMES)('%s, under every switch, mode and grant', (action) => {
  const row = TABLE.find(({ tools }) => tools.split(' ').includes(action));
  for (let bits = 0; bits < 8; bits++) {
    const switches = { enabled: !!(bits & 1), pageControl: !!(bits & 2), sending: !!(bits & 4) };
    for (const [site, sites] of Object.entries(SITES)) {
      for (const [grant, grants] of Object.entries(GRANTS)) {
        const got = outcome({ switches, sites, grants }, { effect: ACTIONS[action].effect });
        expect(got, JSON.stringify({ switches, site, grant })).toBe(expected(row, switches, site, grant));
      }
    }
  }
});

describe('a change, by what the extension saw of its control', () => {
  const SEAL = 'send_requires_seal';
  test.each([
    [{ control: 'browsing' }, false, ['read_only', 'allow', 'allow', 'allow']],
    [{ control: 'browsing' }, true, ['read_only', 'ask', 'allow', 'allow']],
    [{ control: 'housekeeping' }, false, ['read_only', 'ask', 'allow', 'allow']],
    [{ control: 'unknown' }, false, ['read_only', 'ask', 'ask', 'ask']],
    [{ control: 'unknown' }, true, ['read_only', 'ask', 'ask', 'ask']],
    [{ control: 'sending' }, false, ['read_only', SEAL, SEAL, SEAL]],
    [{ control: 'sending' }, true, ['read_only', SEAL, SEAL, SEAL]],
    [{ submitsPost: true }, false, ['read_only', 'ask', 'ask', 'allow']],
    [{ submitsPost: true, control: 'housekeeping' }, false, ['read_only', 'ask', 'ask', 'allow']],
  ])('%j, recognised late: %s', (facts, gateOnly, underReadAskHourAct) => {
    const under = (mode, grant) =>
      outcome({ sites: [{ origin: ORIGIN, mode, gateOnly }], grants: GRANTS[grant] }, { effect: 'change', ...facts });
    expect([under('read', 'live'), under('ask', 'none'), under('ask', 'live'), under('act', 'none')]).toEqual(
      underReadAskHourAct,
    );
  });
});

test('going back works from a site that is not allowed, and frees nothing else', () => {
  expect(outcome({ sites: [] }, { effect: 'move', throughHistory: true })).toBe('allow');
  expect(outcome({ sites: [] }, { effect: 'observe', throughHistory: true })).toBe(NO);
  expect(
    outcome({ sites: [], switches: { ...ALL_ON, pageControl: false } }, { effect: 'move', throughHistory: true }),
  ).toBe('disabled');
});
