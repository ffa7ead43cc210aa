// The page's part in actions: what it is asked before, during and after input.
import type { Args } from '../../../actions/catalog.ts';
import type { Failure } from '../../../actions/errors.ts';
import type { FileFacts } from '../../../actions/files.ts';
import type { ActionPoint, InputFault, Verdict } from '../../../actions/page-answers.ts';
import type { Interaction, Risk } from '../../../actions/policy.ts';
import type { SiteProfile } from '../../../actions/profile.ts';
import type { Modifier } from '../../../actions/tools/acting.ts';
import type { Point } from '../geometry.ts';
import type { DownloadCalls } from './download.ts';
import type { FormHoldCalls } from './form-hold.ts';

/** What the owner has set for the frame's site. */
export interface SitePolicy {
  profile?: SiteProfile;
  development?: boolean;
  /** The owner may be asked, so the fields around are wanted too. */
  mayAsk: boolean;
  isGuarded?: boolean;
}

export interface ActionRequest {
  ref: string;
  interaction: Interaction;
  /** Across and down, as fractions of the element's box. */
  at?: number[];
  /** Held during a click. They never alter its class. */
  modifiers?: Modifier[];
  /** It is described ahead of these fields' being filled, so they are left out. */
  aheadOf?: string[];
  /** It is valid only while these fields hold what they were just given. */
  holding?: string[];
  sitePolicy: SitePolicy;
}

/** An action that the owner's policy has let through, at this risk. */
export interface AllowedAction extends ActionRequest {
  risk: Risk;
}

/** The label under which a card names the button that Enter in a field works. */
export const ENTER_PRESSES = 'Enter presses';

export interface ActionFacts {
  risk: Risk;
  /** Set for a click on an unknown control that the owner may always allow. */
  memorable?: { key: string; label: string };
  /** Set when the page's script may answer with a submit of its own. */
  presses?: { page: string; control: string };
  /** Such as `the button "Save"`. */
  subject: string;
  label: string;
  isSecret: boolean;
  /** The fields that a submit would carry. */
  carried: { label: string; value: string }[];
  binding: string;
}

/** What a control would act on, for the owner's card. No secrets. */
export interface Stake {
  /** The text of its row or dialog, or failing those the lines near it. */
  around?: { place: 'row' | 'dialog' | 'page'; text: string }[];
  /** The first few of the rows that are selected. */
  selected?: { count: number; rows: string[] };
  link?: string;
  /** What agents typed into the fields that go with it, where no form would carry that. */
  typed?: { label: string; value: string }[];
  /** For a plain commit under "Guard": its fields, as a seal would read them. */
  fields?: { label: string; value: string }[];
}

export interface ActionPreview {
  stake: Stake;
  handle: string;
  /** What must still hold when the owner has answered, beyond the action's own binding. */
  binding: string;
}

export type Gesture = 'click' | 'double' | 'context' | 'hover' | 'grab' | 'key' | 'text';

export type FieldValue = string | number | boolean | string[];

/** Where in a field's text a value goes. With neither, it replaces all. */
export type Placement = Pick<Args<'fill'>['fields'][number], 'replace' | 'at'>;

export interface FieldEntry extends Placement {
  value: FieldValue;
  /** The value as markup, if it is Markdown. */
  html?: string;
}

export interface FieldReading {
  /** Secrets are masked, and nothing else is changed. */
  text: string;
  isPartial: boolean;
  /** The editor may give the rest if all is selected and copied. */
  mayCopy: boolean;
}

export interface FieldRequest {
  allowed: AllowedAction;
  entry: FieldEntry;
  /** On the `Date.now()` clock. */
  deadline: number;
  /** An earlier field of this call has been set. */
  follows: boolean;
  /** The page has not had the time to answer that yet. */
  mayWait: boolean;
}

/** What the worker has still to do with trusted input. */
export type Remainder =
  | { needs: 'nothing' }
  /** Nothing was done: the field may still be getting its options, or be about to be enabled. */
  | { needs: 'time' }
  /** An editor has been edited, and that is still to be checked. So it is after an insertion. */
  | { needs: 'check' }
  /** A half-checked box may go to either state, so it is looked at again after its click. */
  | { needs: 'click'; actionPoint: ActionPoint; isMixed: boolean }
  | { needs: 'insertion' | 'typing'; actionPoint: ActionPoint; text: string };

export interface QueuedField extends FieldRequest {
  /** Set on all but the first of a batch: when the check of the owner's consent is too old to go by. */
  lapses?: number;
  hasNext: boolean;
}

/** `recheck`: nothing was done, and the worker must check again before it asks again. */
export type QueuedRemainder = Remainder | { needs: 'recheck' };

export interface ReadBack {
  ref: string;
  /** Why it did not land. */
  refusal?: string;
  /** What the field holds, where that is not the very value given. */
  holds?: string;
  /** What the browser would say on submit, or that the field has gone. */
  remark?: string;
  /** How many characters a whole value took the place of. */
  replaced?: number;
}

export interface Scrolled {
  moved: boolean;
  /** How far along the scroller is, from 0 to 100. A list that draws its own rows does not say. */
  percent?: number;
}

/** A chunk of a file, which the port can carry only as text. */
export interface FileChunk extends Pick<FileFacts, 'sha256' | 'source'> {
  transferId: string;
  file: number;
  name: string;
  type: string;
  /** Base64. */
  data: string;
}

export interface UploadRequest {
  allowed: AllowedAction;
  transferId: string;
  facts: FileFacts[];
}

export type Direction = NonNullable<Args<'scroll'>['direction']>;

/** These may scroll an element into view, and give the page no input. */
export interface PreparingCalls extends DownloadCalls, FormHoldCalls {
  startMonitor(): void;
  stopMonitor(): void;
  awaitPaint(): void;
  parkForeignFrames(): void;
  waitForDomIdle(): { rerouted: boolean };
  describeAction(action: ActionRequest): ActionFacts;
  previewAction(action: AllowedAction & { entry?: FieldEntry }): ActionPreview;
  pointAt(handle: string): void;
  describeFields(fields: { refs: string[]; sitePolicy: SitePolicy }): (ActionFacts | Failure)[];
  revealRef(ref: string): Point;
  prepareGesture(allowed: AllowedAction): ActionPoint;
  prepareAndIntercept(input: { allowed: AllowedAction; inputId: string; gesture: Gesture }): ActionPoint;
  installInterceptor(input: { inputId: string; gesture: Gesture; actionPoint?: number }): void;
  awaitVerdict(inputId: string): Verdict;
  removeInterceptor(inputId: string): Verdict;
  locateHover(ref: string): Point | undefined;
  locateDrop(drop: { allowed: AllowedAction; begun: boolean }): Point;
  isOverTarget(drop: { ref: string; point: Point }): boolean;
  watchDrop(allowed: AllowedAction): void;
  endDrop(): InputFault | undefined;
  recallFields(): void;
  /** `hasSequel`: a click or a key follows in the same call. */
  readBack(fields: { refs: string[]; hasSequel: boolean; hasUsedSocket: boolean }): ReadBack[];
  requireValues(refs: string[]): void;
  readField(ref: string): FieldReading | undefined;
  receiveChunk(chunk: FileChunk): void;
  offerFiles(offer: { request: UploadRequest; event: string }): void;
}

export interface ActingCalls {
  prepareKey(allowed: AllowedAction & { interaction: { key: string } }): ActionPoint;
  selectPassage(allowed: AllowedAction & { passage: string }): void;
  queueField(field: QueuedField): QueuedRemainder;
  checkEdit(ref: string): void;
  commitField(ref: string): void;
  restoreField(ref: string): boolean | undefined;
  copyField(ref: string): FieldReading | undefined;
  uploadDirectly(request: UploadRequest): boolean;
  loadAside(url: string): void;
  dropOn(request: UploadRequest): boolean;
  scrollBy(scroll: { ref?: string; direction: Direction }): Scrolled | undefined;
  scrollToRef(ref: string): Point;
}
