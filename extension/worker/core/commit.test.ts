import { describe, expect, test } from 'vitest';
import { Carriers } from './carrier.ts';
import { Commit } from './commit.ts';
import { RepeatGuard } from './repeat-guard.ts';

const SHOP = 'https://shop.test';
const WORDS = 'Paint the fence, Zoë';
const formWith = (value) => ({ type: 'SubmitForm', site: SHOP, method: 'SCRIPT', target: SHOP, fields: [{ value }] });

let serial = 0;
const post = (path, text = '', isWhole = true) => ({
  id: `${++serial}`,
  method: 'POST',
  url: new URL(path, SHOP).href,
  type: 'XHR',
  body: () => ({ text, isWhole }),
});

test.each([
  new URLSearchParams({ title: WORDS }).toString(),
  JSON.stringify({ title: WORDS }).replace('ë', '\\u00eb'),
  `--b\r\nContent-Disposition: form-data; name="t"\r\n\r\n${WORDS} 100%\r\n--b--`,
])('a request with %j carries the sealed words', (body) => {
  expect(new Carriers(formWith(WORDS)).carries(post('/add', body))).toBe(true);
});

describe('a commit', () => {
  /** Each step is a path, a body, and a status, 'failed', 'cancelled' or 'open'. */
  function commitOf(steps, value = WORDS) {
    const commit = new Commit(new Carriers(formWith(value)));
    for (const [path, body, end] of steps) {
      const request = post(path, body);
      commit.note({ ...request, phase: 'sent' });
      if (typeof end === 'number') commit.note({ ...request, phase: 'answered', status: end });
      else if (end !== 'open') commit.note({ ...request, phase: 'failed', isCancelled: end === 'cancelled' });
    }
    return commit;
  }

  test.each([
    ['an answer', [['/add?token=1', WORDS, 200]], true, 200],
    ['an error', [['/add', WORDS, 500]], false, 500],
    ['no answer yet', [['/add', WORDS, 'open']], false, undefined],
    ['a lost connection', [['/add', WORDS, 'failed']], false, undefined],
    ['a request that its page dropped', [['/add', WORDS, 'cancelled']], false, undefined],
    [
      'an error after telemetry that was answered',
      [
        ['/log', '', 200],
        ['/add', WORDS, 500],
      ],
      false,
      500,
    ],
    [
      'an answer after telemetry that failed',
      [
        ['/log', '', 500],
        ['/add', WORDS, 201],
      ],
      true,
      201,
    ],
    [
      "an answer and another site's failure",
      [
        ['/add', WORDS, 200],
        ['https://ads.test/', WORDS, 'failed'],
      ],
      true,
      200,
    ],
    [
      'an answer and a long poll',
      [
        ['/add', WORDS, 200],
        ['/poll', '', 'open'],
      ],
      true,
      200,
    ],
    [
      'a refusal, a new token and an answer',
      [
        ['/add', WORDS, 401],
        ['/token', '', 200],
        ['/add', WORDS, 200],
      ],
      true,
      200,
    ],
    [
      'an answer and then analytics that fail',
      [
        ['/add', WORDS, 201],
        ['/analytics/event', '', 404],
      ],
      true,
      201,
    ],
    [
      'a second step that fails',
      [
        ['/check', WORDS, 200],
        ['/add', 'id=7', 503],
      ],
      false,
      503,
    ],
  ])('after %s', (_name, steps, confirms, status) => {
    const commit = commitOf(steps);
    expect([commit.confirms(5000), commit.facts()]).toEqual([confirms, { method: 'POST', path: '/add', status }]);
  });

  test('with no words to go by, any failure on the site counts, and a later read does not undo it', () => {
    expect(
      commitOf(
        [
          ['/log', '', 200],
          ['/add', '', 500],
        ],
        '2',
      ).confirms(5000),
    ).toBe(false);
    expect(
      commitOf(
        [
          ['/api', '', 500],
          ['/api', '', 200],
        ],
        '2',
      ).confirms(5000),
    ).toBe(false);
  });

  test('an acknowledgement that comes ahead of any request has to wait for one', () => {
    expect([0, 2500, 5000].map((age) => commitOf([]).confirms(age))).toEqual([false, false, true]);
  });

  test('a redirect is an answer, unless it ends in an error', () => {
    for (const [landing, confirms] of [
      [200, true],
      [500, false],
    ]) {
      const commit = commitOf([]);
      const request = post('/add', WORDS);
      commit.note({ ...request, phase: 'sent' });
      commit.note({ ...request, phase: 'sent', method: 'GET', redirectedBy: 303 });
      commit.note({ ...request, phase: 'answered', status: landing });
      expect([commit.confirms(0), commit.wasRedirected, commit.facts().status]).toEqual([confirms, true, 303]);
    }
  });
});

test.each([
  [
    'the same again after an answer',
    [
      ['/add', WORDS, 200],
      ['/add', WORDS],
    ],
    false,
  ],
  [
    'the same again while it is open',
    [
      ['/add', WORDS, 'open'],
      ['/add', WORDS],
    ],
    false,
  ],
  [
    'the same with a new nonce after a time-out',
    [
      ['/add', `${WORDS}1`, 504],
      ['/add?try=2', `${WORDS}2`],
    ],
    false,
  ],
  [
    'the same after a lost connection',
    [
      ['/add', '', undefined],
      ['/add', ''],
    ],
    false,
  ],
  [
    'a multipart body with a new boundary',
    [
      ['/add', `--a\r\n${WORDS}--a`, 200],
      ['/add', `--b\r\n${WORDS}--b`],
    ],
    false,
  ],
  [
    'another address after a time-out',
    [
      ['/api', WORDS, 502],
      ['/form', WORDS],
    ],
    false,
  ],
  [
    'the commit after telemetry of another site has failed',
    [
      ['https://ads.test/', WORDS, undefined],
      ['/add', WORDS],
    ],
    true,
  ],
  [
    'the same after 401',
    [
      ['/add', WORDS, 401],
      ['/add', WORDS],
    ],
    true,
  ],
  [
    'the same after 429',
    [
      ['/add', WORDS, 429],
      ['/add', WORDS],
    ],
    true,
  ],
  [
    'a third after a refusal and an answer',
    [
      ['/add', WORDS, 401],
      ['/add', WORDS, 200],
      ['/add', WORDS],
    ],
    false,
  ],
  [
    'a second step at the same address',
    [
      ['/api', `check ${WORDS}`, 200],
      ['/api', `add ${WORDS}`],
    ],
    true,
  ],
  [
    'a poll',
    [
      ['/add', WORDS, 200],
      ['/job', '7', 200],
      ['/job', '7'],
    ],
    true,
  ],
  [
    'a second token',
    [
      ['/token', '', 200],
      ['/add', WORDS, 401],
      ['/token', ''],
    ],
    true,
  ],
  [
    'the next chunk of a file',
    [
      ['/put', '', 200, false],
      ['/put', '', 200, false],
    ],
    true,
  ],
])('the guard against repeats, on %s', (_name, steps, isAllowed) => {
  const guard = new RepeatGuard(new Carriers(formWith(WORDS)), undefined);
  const verdicts = steps.map(([path, body, status, isWhole]) => {
    const request = post(path, body, isWhole);
    const verdict = guard.allows(request);
    if (verdict && status !== 'open') guard.follow(request).onAnswer(status);
    return verdict;
  });
  expect(verdicts).toEqual([...Array(steps.length - 1).fill(true), isAllowed]);
});
