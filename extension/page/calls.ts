import { actingCalls } from './acting/calls.ts';
import { formCalls } from './forms/calls.ts';
import { seeingCalls } from './seeing/calls.ts';
import { sharingCalls } from './sharing/calls.ts';
import { siteCheckCalls } from './site-check/calls.ts';
import { siteCalls } from './sites/calls.ts';

/**
 * All that the worker can ask of a document. Each takes one JSON value, a signal that aborts when the worker gives up,
 * and a promise that settles once its answer has left.
 */
export const pageCalls = {
  ...seeingCalls,
  ...actingCalls,
  ...siteCalls,
  ...formCalls,
  ...siteCheckCalls,
  ...sharingCalls,
};

export type PageCalls = typeof pageCalls;
