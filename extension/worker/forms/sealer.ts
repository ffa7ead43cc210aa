import { PosternError } from '../../../actions/errors.ts';
import type { Sealer } from '../sends/sealer.ts';

function refuse(): never {
  throw new PosternError('invalid_request', 'This build cannot seal a form.');
}

export const formSealer: Sealer = { find: refuse, read: refuse, arm: refuse };
