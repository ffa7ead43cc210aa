// What the extension's pages show. The worker sends it whole after each change.
import type { MarkupNotes, Payload } from '../../actions/payload.ts';
import type { HourGrant, Risk, Site, Switches } from '../../actions/policy.ts';
import type { CommitFacts, UnknownReason } from '../../actions/reasons.ts';

export interface LinkStatus {
  state: 'unpaired' | 'connecting' | 'connected' | 'disconnected';
  url?: string;
  /** Why it is not connected, with the fix. */
  problem?: string;
}

interface Asked {
  id: string;
  agent: string;
  at: number;
}

export interface ActionCard extends Asked {
  kind: 'action';
  /** Of the frame that it happens in. */
  origin: string;
  /** What would happen, to follow "wants to": `click the button "Save"`. */
  summary: string;
  /** The values to be filled or the files to be given, and the fields that a submit would carry. No secrets. */
  values: { label: string; value: string }[];
  submits?: Risk['submits'];
  /** Absent for an address that would be opened in a new tab. */
  tab?: string;
  /** Why the owner is asked, as `authz/` puts it. */
  reason: string;
  /** Whether to offer "Allow for 1 hour". */
  hour: boolean;
}

export interface FileCard extends Asked {
  kind: 'file';
  reason: string;
}

export interface HandoffCard extends Asked {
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

interface SealedCard extends Asked {
  tab: string;
  payload: Payload;
  notes?: MarkupNotes;
}

export interface SendCard extends SealedCard {
  kind: 'send';
  digest: string;
  /** Whole sentences, such as that the same message went out lately. */
  warnings: string[];
}

export interface UnsettledCard extends SealedCard {
  kind: 'unsettled';
  reason: UnknownReason;
  /** The text that appeared in place of an acknowledgement. */
  appeared?: string;
  request?: CommitFacts;
}

/** An unsettled send of another browser profile, of which only the bridge's summary is known. */
export interface OrphanCard extends Asked {
  kind: 'orphan';
  site: string;
  summary: string;
}

export type Card = SendCard | UnsettledCard | OrphanCard | ActionCard | FileCard | HandoffCard | SitesCard;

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
