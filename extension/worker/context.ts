import type { ActionName, Args } from '../../actions/catalog.ts';
import type { LoadedFile } from '../../actions/files.ts';
import type { ControlClass, Site } from '../../actions/policy.ts';
import type { ReplyTo } from '../../actions/reply.ts';

export interface TabHandle {
  /** As agents know it. */
  readonly id: string;
  readonly chromeId: number;
}

/** One change to a page, as `authz/` judges it and as the owner is shown it. */
export interface Change {
  /** The origin of the frame that it happens in. */
  origin: string;
  /** Set on a site with a profile: the strictest class among the controls involved. */
  control?: ControlClass;
  /** Set when it would submit a form. */
  submits?: { method: string; target: string };
  /** Set when a button is pressed or Enter is given, which a page's script may turn into a submit. */
  presses?: { page: string; control: string };
  /** What would happen, to follow "wants to": `click the button "Save"`. */
  summary: string;
  /** The values to be filled or the files to be given, and the fields that a submit would carry. No secrets. */
  values: { label: string; value: string }[];
  /** Fingerprints and the contents of the fields around. An answer is void once this differs. Never shown. */
  binding: string;
}

/** What one action on one tab may know and do. Actions on a tab run one at a time. */
export interface TabContext {
  readonly tab: TabHandle;
  readonly agent: string;
  /** Differs for each connection to the bridge, across worker restarts too. Refs are bound to it. */
  readonly epoch: string;
  /** On the `Date.now()` clock. Every wait ends by then. */
  readonly deadline: number;
  /** Aborts at the deadline, on cancellation, and when the link or the tab is lost. Its reason is a `PosternError`. */
  readonly signal: AbortSignal;
  /** The content of `files` or `attachments`, with size and hash checked. */
  readonly files: readonly LoadedFile[];
  /** The owner's settings for an origin, or nothing if it is not allowed. Ask for every frame. */
  site(origin: string): Site | undefined;
  /**
   * Returns if the change may happen, after waiting for the owner where it must; otherwise throws. `describe` is
   * called again after a wait, so it must read the page afresh.
   */
  authorize(describe: () => Promise<Change>): Promise<void>;
  /**
   * Call just before each step that mutates, with no `await` between. Throws if the deadline, the connection, the tab
   * or the authority has gone. After the first call, running out of time is `outcome_unknown` and not `timeout`.
   */
  beforeInput(): void;
  /** Tabs that this action opened, which now belong to the agent. */
  openedTabs(): Promise<string[]>;
}

export type TabHandlers<Names extends ActionName> = {
  [Name in Names]: (context: TabContext, args: Args<Name>) => Promise<ReplyTo<Name>>;
};
