import type { Handlers } from '../../../actions/wire/method.ts';
import type { sharingToBrowser } from '../../../actions/wire/sharing.ts';

export const sharingWireHandlers: Handlers<typeof sharingToBrowser> = {};

/** Call as the worker starts, so that Chrome can wake it for these events. */
export function startSharing(): void {}
