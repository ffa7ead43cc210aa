import { recogniseSite } from './recognise.ts';

export const siteCalls = { recogniseSite };
