import { expect, test } from 'vitest';
import { PosternError } from '../actions/errors.ts';
import { explain, formatTable } from './output.ts';

test('a cell stays text, on its own row', () => {
  const table = formatTable([{ name: 'a\x1b[2J\nb\u202e' }, { name: '' }], { NAME: ({ name }) => name, N: () => '1' });
  expect(table.split('\n')).toEqual([
    'NAME                     N',
    'a\\u001b[2J\\u000ab\\u202e  1',
    '-                        1',
  ]);
});

test('advice written for an agent is put to the owner directly', () => {
  expect(explain(new PosternError('bridge_unavailable', 'No bridge.'))).toEqual({
    message: 'No bridge.',
    fix: 'Run `postern doctor`.',
  });
});
