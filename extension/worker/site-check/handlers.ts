import { PosternError } from '../../../actions/errors.ts';
import type { Handlers } from '../../../actions/wire/method.ts';
import type { siteCheckToBrowser } from '../../../actions/wire/site-check.ts';

export const siteCheckHandlers: Handlers<typeof siteCheckToBrowser> = {
  siteCheck() {
    throw new PosternError('invalid_request', 'This build cannot check a site.');
  },
};
