import type { Methods } from './method.ts';

export const sharingToBrowser = {} satisfies Methods;
export const sharingFromBrowser = {} satisfies Methods;
export const sharingToAgent = {} satisfies Methods;
export const sharingFromAgent = {} satisfies Methods;
