import type { Methods } from './method.ts';

export const siteCheckToBrowser = {} satisfies Methods;
export const siteCheckFromAgent = {} satisfies Methods;
