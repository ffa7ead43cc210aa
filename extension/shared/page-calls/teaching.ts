// What the page is asked while the owner teaches a site, and what it learns.
import type { Fallbacks, LogHooks, NoticeHooks, SiteProfile, ValueHook } from '../../../actions/profile.ts';

/** A control that the owner pressed. `go` is set for a link to another page of the site. */
export interface Press {
  selector: string;
  label: string;
  go?: string;
}

/** What one message sent by hand has shown. */
export interface SentByHand {
  kind: 'mail' | 'chat';
  composer: SiteProfile['composer'];
  opener?: Press;
  sendLabel: string;
  /** The owner's words. They stay in memory, to find the message's row by. */
  text: string;
  /** For mail: the notice, and its words. */
  notice?: { hooks: NoticeHooks; words: string };
  /** Where a profile is being mended: a fallback for each of its hooks that missed. */
  mends: Fallbacks;
  /** Tells the document that it was sent from. */
  timeOrigin: number;
}

export interface Pointed {
  hook: ValueHook;
  value: string;
  /** Set for an account that the composer's own page does not name. */
  page?: string;
}

export interface Row {
  hooks: LogHooks;
  /** The message came back as one row, just as it was typed. */
  isWhole: boolean;
}

/** `pressed` is the last press in the document before this one. */
export type Step =
  | { name: 'send'; base?: SiteProfile; pressed?: Press }
  /** `sources` are where a built-in profile expected the account. */
  | { name: 'account'; sent: SentByHand; sources?: ValueHook[] }
  | { name: 'conversation'; sent: SentByHand; account: string }
  | { name: 'reply'; profile: SiteProfile; pressed?: Press };

export type Lesson =
  | { kind: 'pressed' | 'opened'; press: Press }
  /** One that is not final stands if the page is left straight away. */
  | { kind: 'sent'; sent: SentByHand; isFinal: boolean }
  | { kind: 'pointed'; pointed: Pointed }
  | { kind: 'skipped' | 'cancelled' };

export interface TeachingCalls {
  /** Shows the step to the owner, and answers with the next thing that their own input shows, or after a while with nothing. */
  awaitLesson(step: Step): Lesson | undefined;
  /** Finds the row of a chat message. `mends` has fallbacks for those of `base`'s hooks that miss it. */
  learnRow(query: { text: string; account: string; base?: SiteProfile }): (Row & { mends: Fallbacks }) | undefined;
  /** What the profile reads from the chat's composers, now that they are empty. Throws where it finds none. */
  tryChat(query: { profile: SiteProfile }): { conversations: string[]; showsSend: boolean };
  /** Those of an earlier profile's hooks that may still serve another kind of conversation than this one. */
  hooksForElsewhere(query: { profile: SiteProfile; conversation: string }): Fallbacks;
  /** Takes the guide away, or leaves a last word in it. */
  endTeaching(end: { problem?: string }): void;
}
