// The DevTools protocol's types, split by who may use them.
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;
type NetworkDomain = `${'Network' | 'Fetch' | 'IO'}.${string}`;

export type CdpMethod = keyof Commands;
/** These act on a page, so only `core/input.ts` sends them. */
export type InputMethod = Extract<
  CdpMethod,
  | `${'Input' | 'Runtime'}.${string}`
  | `Page.${'navigate' | 'navigateToHistoryEntry' | 'reload' | 'handleJavaScriptDialog'}`
>;
/** Only `platform/network.ts` sends these. */
export type NetworkMethod = Extract<CdpMethod, NetworkDomain>;
export type PlainMethod = Exclude<CdpMethod, InputMethod | NetworkMethod>;

export type CdpParams<Method extends CdpMethod> = Commands[Method]['paramsType'][0];
type CdpResult<Method extends CdpMethod> = Commands[Method]['returnType'];
export type InputCommand = { [Method in InputMethod]: [Method, CdpParams<Method>] }[InputMethod];

/** `sessionId` names a frame that runs in a process of its own. */
export type SendCommand<Allowed extends CdpMethod> = <Method extends Allowed>(
  method: Method,
  params?: CdpParams<Method>,
  sessionId?: string,
) => Promise<CdpResult<Method>>;

export type CdpEvent = {
  [Method in keyof Events]: { method: Method; params: Events[Method][0]; sessionId?: string };
}[keyof Events];
