import type { ChromeTab } from '../platform/chrome-tab.ts';
import type { HeldTab } from '../state/held-tabs.ts';

/** Who is asking. A `TabContext` is one. */
export interface FrameAccess {
  readonly chromeTab: ChromeTab;
  /** Aborts when the asking is over. For an operation: at its deadline, or when it loses its caller, link or tab. */
  readonly signal: AbortSignal;
  /** These two are absent when the owner asks, and not an agent. Refs are bound to the epoch, which names a connection. */
  readonly tab?: HeldTab;
  readonly epoch?: string;
  /** Truthy for an origin that may be entered. */
  site(origin: string): unknown;
}
