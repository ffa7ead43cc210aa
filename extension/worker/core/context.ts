// What `operation.ts` hands to a tool.
import type { Call } from '../../../actions/catalog.ts';
import type { LoadedFile } from '../../../actions/files.ts';
import type { Risk, Site } from '../../../actions/policy.ts';
import type { SiteProfile } from '../../../actions/profile.ts';
import type { ActionFacts } from '../../shared/page-calls/input.ts';
import type { ActionCard } from '../../shared/view.ts';
import type { ChromeTab } from '../platform/chrome-tab.ts';
import type { HeldTab } from '../state/held-tabs.ts';
import type { Frame } from './frame.ts';
import type { FrameAccess } from './frame-access.ts';
import type { Input } from './input.ts';

/** One change to a page, as `authz/` judges it and as the owner is shown it. */
export interface Change
  extends Risk,
    Pick<ActionCard, 'origin' | 'summary' | 'values'>,
    Pick<ActionFacts, 'presses' | 'memorable'> {
  /** Set when the change is the loading of this address. */
  address?: string;
  /** Fingerprints and the contents of the fields around. An answer is void once this differs. Never shown. */
  binding: string;
  /** Called only before the owner is asked, and again once they have answered. Throws if no answer could help. */
  preview?(): Promise<Preview>;
  /** The `terms` of the call's next step, which this change's card shows too. */
  sequel?: string;
  /** All that such a card would show of this step. While that is the same, the owner's answer covers it. */
  terms?(): Promise<string | undefined>;
}

/** What a card shows of the control's surroundings. */
export interface Preview extends Pick<ActionCard, 'stake' | 'control'> {
  binding: string;
  /** Never rejects. */
  picture(): Promise<ActionCard['picture']>;
}

/** An agent's access to its tab for one operation, with no way to give the page input. */
export interface TabAccess extends FrameAccess {
  readonly tab: HeldTab;
  readonly agent: string;
  readonly epoch: string;
  /** On the `performance.now()` clock. Every wait ends by then. */
  readonly deadline: number;
  site(origin: string): Site | undefined;
  /** The profile that governs a frame's site, if any. */
  profileOf(frame: Frame): Promise<SiteProfile | undefined>;
}

export interface TabContext extends TabAccess {
  readonly input: Input;
  /** The content of `files` or `attachments`, with size and hash checked. */
  readonly files: readonly LoadedFile[];
  readonly bridgeOrigins: readonly string[];
  /**
   * Returns if the change may happen, after waiting for the owner where it must; otherwise throws. `describe` is
   * called again after a wait, so it must read the page afresh. A step gives the `call` that would make it alone.
   */
  authorize(describe: () => Promise<Change>, call?: Call): Promise<void>;
  /** Whether the owner would be asked. Throws if no answer could allow it. */
  wouldAsk(change: Change): boolean;
  /** Returns the function that stops listening. */
  onPolicyChange(listener: () => void): () => void;
  /** Notes that no profile recognised the page that has loaded at this address. */
  noteOtherSoftware(address: string): void;
  /** Tabs that this operation opened, which now belong to the agent. */
  openedTabs(): Promise<{ id: string; chromeTab: ChromeTab }[]>;
}
