// What the page is asked for drafts, seals and the features that the owner starts.
import type { FileFacts } from '../../../actions/files.ts';
import type {
  ActionPoint,
  ArmedForm,
  DocumentFacts,
  EchoQuery,
  FormReading,
  MessageReading,
  TextScan,
} from '../../../actions/page-answers.ts';
import type { SendExternal } from '../../../actions/payload.ts';
import type { SiteProfile, ValueHook } from '../../../actions/profile.ts';
import type { Hook } from '../../../actions/profile-schema.ts';
import type { Confirmation } from '../../../actions/reasons.ts';
import type { RecipientField } from '../../../actions/recipient-fields.ts';
import type { DraftKind, Finish } from '../../../actions/tools/drafting.ts';
import type { HookCheck } from '../../../actions/wire/site-check.ts';
import type { Addressee, Recipient } from '../sites/addresses.ts';

interface SiteMarkers {
  id: string;
  recognise: string[];
}

export interface ComposerId {
  profile: SiteProfile;
  handle: string;
}

export interface ComposerQuery {
  profile: SiteProfile;
  ref?: string;
  as?: DraftKind;
  /** Whether the call gives these. */
  sets?: { to: boolean; subject: boolean };
}

/** A composer to write in, or the kind to open. */
export type ComposerChoice = { handle: string; open?: undefined } | { handle?: undefined; open: DraftKind };

export type Recipients = Partial<Record<RecipientField, Recipient[]>>;

export interface DraftFields {
  recipients: Partial<Record<RecipientField, Addressee[]>>;
  /** In a chat, `to` only states which conversation is meant. */
  conversation?: string;
  from?: string;
  subject?: string;
  body?: string;
  /** The body as markup, where it was given as Markdown. */
  html?: string;
  /** Text and a subject that are already there may be overwritten. */
  replace?: boolean;
}

export interface Written {
  afterOwner?: boolean;
  plainMentions?: string[];
  /** The words that `replace` took away. */
  replaced?: string;
  /** The site turned a plain quote into HTML, for the formatting. */
  wasConverted?: boolean;
  /** Another identity's signature came, and the old one stayed. */
  hasTwoSignatures?: boolean;
  /** What an empty argument took out, by its name. */
  emptied?: string[];
}

export type Envelope = Omit<SendExternal, 'type' | 'site' | 'body' | 'markup' | 'options'>;

export interface Findings {
  checks: HookCheck[];
  hasComposer: boolean;
}

export type ProfileCheck = { profile: SiteProfile; hooks: Hook[] };
export type Excerpt = { text: string; cut: boolean };

export interface SiteCalls {
  recogniseSite(query: { markers: SiteMarkers[]; wait: boolean }): string | undefined;
  readAccount(query: { profile: SiteProfile }): string;
  chooseComposer(query: ComposerQuery): ComposerChoice | undefined;
  composerContents(id: ComposerId): { subject?: string; body: string; binding: string };
  awaitComposer(query: ComposerQuery & { as: DraftKind; ms: number }): string | undefined;
  /** Returns undefined if there is no copy, and no address if its place is not known. */
  savedCopyOf(id: ComposerId): { address?: string } | undefined;
  reportDraft(id: ComposerId & { account: string }): { draft?: Envelope; obstacle?: string };
  checkProfile(check: ProfileCheck): Findings;
  /** The composer's structure as a page, with nothing personal in it. */
  captureComposer(check: Partial<ProfileCheck>): string | undefined;
  heading(): { url: string; title: string };
  selection(): Excerpt | undefined;
  specialText(): Excerpt | undefined;
}

export interface DraftingCalls {
  /** Returns the address of a composer that the site meant to open in a window of its own. */
  clickOpener(query: ComposerQuery & { as: DraftKind }): string | undefined;
  writeDraft(draft: ComposerId & { fields: DraftFields; account: string }): Written;
  /** Says whether the site showed that it was done. */
  finishDraft(end: ComposerId & { how: Finish }): boolean;
  /** Never answers if the page leaves, which is the sign that the copy has gone. */
  removeSavedCopy(site: { profile: SiteProfile }): false;
  keepAttachments(files: ComposerId & { wanted: FileFacts[] }): number[];
  attachFile(file: ComposerId & { transferId: string; file: FileFacts }): void;
}

type FormControl = { handle: string; key?: 'Enter' };

export interface SealCalls {
  composerToSeal(query: ComposerQuery): string | undefined;
  readSealed(id: ComposerId): MessageReading;
  armSend(send: ComposerId & { reading: Pick<MessageReading, 'payload' | 'concealed'> }): ActionPoint;
  awaitConfirmation(): Confirmation | undefined;
  awaitClosing(): Confirmation | undefined;
  /** Whether the site offers to take back the message that was just activated. */
  offersUndo(): boolean;
  disarmSend(end: { sent: boolean }): void;
  findFormControl(control: { ref: string; key?: 'Enter'; typed: string[] }): string;
  readForm(control: FormControl): FormReading;
  armForm(control: FormControl & { expect?: string }): ArmedForm;
  scanText(query: { expect?: string }): TextScan;
  /** `guess` is the agent's `expect` even where that can no longer confirm. */
  watchText(query: {
    expect?: string;
    guess?: string;
    isOwnWords?: boolean;
    echo?: EchoQuery;
    withinMs: number;
  }): TextScan;
  watchControl(control: FormControl & { profile?: SiteProfile }): void;
  awaitEdit(draft: FormControl & { profile?: SiteProfile }): void;
  wasWorked(control: { handle: string; wait: boolean }): boolean;
  documentFacts(query: { id?: ValueHook }): DocumentFacts;
  requestIcon(request: { url: string; withinMs: number }): void;
  awaitInput(): void;
  forgetTouches(): void;
}
