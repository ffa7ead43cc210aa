import { PosternError } from '../../../actions/errors.ts';
import type { PROFILE_ORDERS } from '../../../actions/profile-orders.ts';
import type { Handlers } from '../../../actions/wire/method.ts';

function refuse(): never {
  throw new PosternError('invalid_request', 'This build cannot manage profiles.');
}

export const profileOrders: Handlers<typeof PROFILE_ORDERS> = {
  listProfiles: () => [],
  previewProfile: refuse,
  importProfile: refuse,
  exportProfile: refuse,
  removeProfile: refuse,
  checkSite: refuse,
};
