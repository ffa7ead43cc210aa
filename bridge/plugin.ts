import type { ActionName, Args } from '../actions/catalog.ts';
import type { Reply } from '../actions/reply.ts';
import type { Exchange, Handlers, Methods } from '../actions/wire/method.ts';
import type { Agent, Browser } from './services.ts';

/** One tool call by a named agent. `signal` aborts when the caller cancels or goes. */
export interface ToolContext extends Exchange {
  readonly agent: string;
  readonly connection: Agent;
  /** The end of the call's 25 seconds, on the `performance.now()` clock. */
  readonly deadline: number;
}

export type Tools<Names extends ActionName> = {
  [Name in Names]: (context: ToolContext, args: Args<Name>) => Reply | Promise<Reply>;
};

/**
 * A part of the daemon with requests of its own: `(services: Services) => Plugin<…>`, called once, after this process
 * has won the port and before any connection.
 */
export interface Plugin<FromAgent extends Methods, FromBrowser extends Methods, Names extends ActionName = never> {
  /** Tools that the plug-in answers in place of the router. It makes its own decisions and journals them. */
  tools: Tools<Names>;
  /** Called once for each connection, as it opens. Handlers run only after its `hello`. */
  fromAgent(agent: Agent): Handlers<FromAgent>;
  /** Called once for each connection, as it opens. Handlers run only after its first `state`. */
  fromBrowser(browser: Browser): Handlers<FromBrowser>;
  /** After the first `state`. Listen to `browser.closed` for the end. */
  browserConnected?(browser: Browser): void;
  /** The pairing has ended, so this browser will never return. */
  browserUnpaired?(id: number): void;
  /** The bridge is stopping: start nothing more, and resolve when what is in flight has been stored. */
  drain?(): Promise<void>;
}

export type AnyPlugin = Plugin<Record<never, never>, Record<never, never>>;
