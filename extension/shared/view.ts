// What the extension's pages show. The worker sends it whole after each change.
import type { SealTarget } from '../../actions/ledger.ts';
import type { OutboxEntry } from '../../actions/outbox.ts';
import type { MarkupNotes, Payload } from '../../actions/payload.ts';
import type { HourGrant, Risk, Site, Switches } from '../../actions/policy.ts';
import type { CommitFacts, UnknownReason } from '../../actions/reasons.ts';
import type { Stake } from './page-calls/input.ts';

export interface LinkStatus {
  state: 'unpaired' | 'connecting' | 'connected' | 'disconnected';
  url?: string;
  /** Why it is not connected, with the fix. */
  problem?: string;
}

export type PageNode = Pick<SealTarget, 'frameId' | 'documentId' | 'handle'>;

interface Asked {
  id: string;
  agent: string;
  at: number;
}

/** A kind of request, or an open channel, that the owner can mark as harmless on one site. */
export interface LookUp {
  id: string;
  origin: string;
  /** Such as `POST /admin-ajax.php action=heartbeat`. */
  label: string;
}

/** A request that "Guard" stopped. No secrets. */
export interface StoppedWrite {
  method: string;
  /** Without its query, which is among the fields. */
  target: string;
  fields: { label: string; value: string }[];
  /** What of it is not shown, if anything. */
  unshown?: string;
  /** The same request has left this tab on an earlier answer. */
  hasLeftBefore?: boolean;
  lookUp?: LookUp;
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
  stake?: Stake;
  /** Where "Show tab" points. */
  control?: PageNode;
  /** Of the control's surroundings, masked. `source` is a data URL. */
  picture?: { source: string; width: number; height: number };
  /** Set to offer "Always allow this control". */
  always?: { key: string; label: string };
  /** What the action tried to send. "Allow once" then covers these requests alone. */
  writes?: StoppedWrite[];
  /** The open channels for which a guarded site asks. */
  channels?: LookUp[];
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
  /** The same through the owner's edits, and in the Outbox. */
  firstId: string;
  control: PageNode;
  tab: string;
  payload: Payload;
  notes?: MarkupNotes;
}

export interface SendCard extends SealedCard {
  kind: 'send';
  digest: string;
  /** Whole sentences, such as that the same message went out lately. */
  warnings: string[];
  /** The owner has changed the draft on the site, and it has not been read again. */
  isEdited: boolean;
  /** What the agent had sealed, where this is the owner's version. */
  original?: Payload;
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

/** Chrome's debugging bar was closed, which took these tabs back and ended this many waiting sends. */
export interface BannerCard {
  kind: 'banner';
  id: string;
  at: number;
  tabs: Pick<TabView, 'chromeId' | 'owner' | 'shared' | 'origin'>[];
  sends: number;
}

/** A copilot whose panel is closed has a question of its own, or has finished. */
export interface CopilotCard {
  kind: 'copilot';
  id: string;
  at: number;
  chromeId: number;
  isQuestion: boolean;
}

export type NoticeCard = BannerCard | CopilotCard;

export type Card = SendCard | UnsettledCard | OrphanCard | ActionCard | FileCard | HandoffCard | SitesCard | NoticeCard;

export type Standing = 'running' | 'waiting' | 'unconfirmed' | 'not sent' | 'done' | 'failed';

export interface TabView {
  id: string;
  chromeId: number;
  /** Null for a shared tab that no agent has used yet. */
  owner: string | null;
  shared: boolean;
  title: string;
  origin: string;
  activity?: Standing;
  /** Its latest operation, to follow "wants to". */
  doing?: string;
}

export interface OwnerView {
  link: LinkStatus;
  browserName: string;
  switches: Switches;
  /** "Enabled" was turned off by `postern pause`. */
  paused: boolean;
  sites: (Site & { profileName?: string })[];
  grants: HourGrant[];
  /** Under "Guard": what the owner has marked, the writes that were stopped with no card, and the open channels. */
  guard: Record<'lookUps' | 'stopped' | 'channels', LookUp[]>;
  /** Those connected now, and those that hold a tab. */
  agents: string[];
  tabs: TabView[];
  /** Oldest first. */
  cards: Card[];
  /** The sends that were approved and are on their way or have just ended, and those whose end is unseen. */
  outcomes: OutboxEntry[];
  /** Differs whenever the Outbox may list something else. */
  outboxRevision: string;
}
