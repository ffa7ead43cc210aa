import type { HourGrant, Site, Switches } from '../../../actions/policy.ts';
import type { Change } from '../context.ts';
import type { SendCard, UnsettledCard } from '../sends/cards.ts';

export interface LinkStatus {
  state: 'unpaired' | 'connecting' | 'connected' | 'disconnected';
  url?: string;
  /** Why it is not connected, with the fix. */
  problem?: string;
}

interface Request {
  id: string;
  agent: string;
  at: number;
}

export interface ActionCard extends Request, Pick<Change, 'origin' | 'summary' | 'values' | 'submits'> {
  kind: 'action';
  tab: string;
  /** Why the owner is asked, as `authz/` puts it. */
  reason: string;
  /** Whether to offer "Allow for 1 hour". */
  hour: boolean;
}

export interface FileCard extends Request {
  kind: 'file';
  reason: string;
}

export interface HandoffCard extends Request {
  kind: 'handoff';
  tab: string;
  origin: string;
  reason: string;
}

/** Every site that agents asked for, on one card. */
export interface SitesCard {
  kind: 'sites';
  id: string;
  at: number;
  sites: { origin: string; agents: string[] }[];
}

export type Card = SendCard | UnsettledCard | ActionCard | FileCard | HandoffCard | SitesCard;

export type Activity = 'running' | 'done' | 'failed';

export interface TabView {
  id: string;
  chromeId: number;
  /** Null for a shared tab that no agent has used yet. */
  owner: string | null;
  shared: boolean;
  title: string;
  origin: string;
  activity?: Activity;
}

/** All that the popup, approvals and options pages show. The worker sends it whole after each change. */
export interface OwnerView {
  link: LinkStatus;
  browserName: string;
  switches: Switches;
  /** "Enabled" was turned off by `postern pause`. */
  paused: boolean;
  sites: (Site & { profileName?: string })[];
  grants: HourGrant[];
  /** Those connected now, and those that hold a tab. */
  agents: string[];
  tabs: TabView[];
  /** Oldest first. */
  cards: Card[];
}
