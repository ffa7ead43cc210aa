import { incarnation } from '../dom/refs.ts';
import { frameCalls } from './frames.ts';

export const seeingCalls = { ...frameCalls, incarnation };
