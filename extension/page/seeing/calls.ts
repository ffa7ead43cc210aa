import { incarnation } from '../dom/refs.ts';
import { frameCalls } from './frames.ts';
import { maskCalls } from './masks.ts';
import { nextStretch } from './pager.ts';
import { waitingCalls } from './waiting.ts';

export const seeingCalls = { ...frameCalls, ...waitingCalls, ...maskCalls, incarnation, nextStretch };
