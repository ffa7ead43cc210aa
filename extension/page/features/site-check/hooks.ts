// Notes hold counts and Postern's own words only, so that a report is safe to publish.
import type { SiteProfile } from '../../../../actions/profile.ts';
import type { Hook } from '../../../../actions/profile-schema.ts';
import { RECIPIENT_FIELDS } from '../../../../actions/recipient-fields.ts';
import type { HookCheck } from '../../../../actions/wire/site-check.ts';
import { type Composer, isReply, maySendBeMissing, partsOf } from '../../profile/composers.ts';
import { fitToPage } from '../../profile/fit.ts';
import { destinationOf, mayHaveTrimmed } from '../../profile/message.ts';
import { findAll, type Scope, valuesOf } from '../../profile/selectors.ts';
import { isRendered } from '../../visibility/index.ts';

export type Finding = Omit<HookCheck, 'hook'>;

/** A hook that is read within the matches of another. */
interface Nested {
  /** What those matches are, in the plural. */
  noun: string;
  parts: Element[];
}

const ONE_IN_A_COMPOSER = /^composer\.(send|defaultSubject|from|channel|attachments\.input|\w+\.(input|submitted))$/;
const ONE_IN_A_REPLY = /^composer\.(thread|alsoToChannel)$/;
const MAY_LACK = /\.(remove|size|chips\.name)$/;

export function counted(count: number, one: string, several: string): string {
  return `${count} ${count === 1 ? one : several}`;
}

function amount({ finder }: Hook, count: number): string {
  if (typeof finder === 'string') return counted(count, 'match', 'matches');
  return count === 0 ? 'No value' : counted(count, 'value', 'different values');
}

function countIn({ finder }: Hook, scope: Scope): number {
  return (typeof finder === 'string' ? findAll(scope, finder) : valuesOf(finder, scope)).length;
}

function nestingOf({ name }: Hook, profile: SiteProfile, composers: Composer[]): Nested | undefined {
  const { acknowledgement } = profile;
  const hooks = (composers[0]?.profile ?? profile).composer;
  const all = (selector: string | undefined): Element[] => composers.flatMap((composer) => partsOf(composer, selector));
  const field = RECIPIENT_FIELDS.find((each) =>
    new RegExp(`^composer\\.${each}\\.chips\\.(address|name|remove)$`).test(name),
  );
  if (field) return { noun: 'chips', parts: all(hooks[field]?.chips?.chip) };
  if (/^composer\.attachments\.(name|size|remove)$/.test(name))
    return { noun: 'files', parts: all(hooks.attachments?.row) };
  if (acknowledgement.type === 'log' && /^acknowledgement\.(text|sender|key|channel)$/.test(name)) {
    return { noun: 'messages', parts: findAll(document, acknowledgement.row) };
  }
  return undefined;
}

function checkNested(hook: Hook, { noun, parts }: Nested): Finding {
  if (parts.length === 0) return { status: 'absent', note: `There are no ${noun} to try it on.` };
  const fitting = parts.filter((part) => countIn(hook, part) > 0).length;
  // A log has rows of other kinds too, and an upload has no size at first.
  const needed = noun === 'messages' ? 1 : MAY_LACK.test(hook.name) ? 0 : parts.length;
  const status = fitting < needed ? 'broken' : fitting > 0 ? 'fits' : 'absent';
  return { status, note: `Found in ${fitting} of ${parts.length} ${noun}.` };
}

function countInComposer(hook: Hook, composer: Composer): number {
  const { name, finder } = hook;
  if (name === 'composer.reply') return Number(isReply(composer));
  if (typeof finder !== 'string') {
    const selector = finder.selector?.replaceAll('{channel}', () => CSS.escape(destinationOf(composer).channel ?? ''));
    const values = valuesOf({ ...finder, selector }, composer.root);
    return (/\.(channel|thread)$/.test(name) ? values.filter(Boolean) : values).length;
  }
  if (name.startsWith('composer.body.')) return countIn(hook, composer.root) || countIn(hook, composer.surface);
  return partsOf(composer, finder).filter((part) => name !== 'composer.send' || isRendered(part)).length;
}

function needsOne({ name }: Hook, composer: Composer, count: number): boolean {
  const field = RECIPIENT_FIELDS.find((each) => name === `composer.${each}.input`);
  if (field && composer.profile.composer[field]?.optional) return count > 0;
  if (name === 'composer.send' && maySendBeMissing(composer)) return count > 0;
  if (name === 'composer.body.trimmed') return count > 0 || mayHaveTrimmed(composer);
  if (name === 'composer.subject') return count > 0 || !(composer.profile.composer.defaultSubject && isReply(composer));
  return ONE_IN_A_COMPOSER.test(name) || (ONE_IN_A_REPLY.test(name) && isReply(composer));
}

function checkInComposers(hook: Hook, composers: Composer[]): Finding {
  if (composers.length === 0) return { status: 'absent', note: 'No composer is open.' };
  const counts = composers.map((composer) => ({ composer, count: countInComposer(hook, composer) }));
  const wrong = counts.find(({ composer, count }) => count !== 1 && needsOne(hook, composer, count));
  if (wrong)
    return { status: 'broken', note: `${amount(hook, wrong.count)} in the composer, where there must be one.` };
  const most = Math.max(...counts.map(({ count }) => count));
  return most > 0
    ? { status: 'fits', note: `${amount(hook, most)}.` }
    : { status: 'absent', note: 'None in the composer now.' };
}

function checkInPage(hook: Hook): Finding {
  const { name, finder } = hook;
  const count = countIn(hook, document);
  const isNeeded = name.startsWith('account.parts') && !(Object(finder).optional && count === 0);
  if (isNeeded && count !== 1) return { status: 'broken', note: `${amount(hook, count)}, where there must be one.` };
  if (count > 0) return { status: 'fits', note: `${amount(hook, count)}.` };
  if (name === 'acknowledgement.row')
    return { status: 'absent', note: 'No message is showing. If one is, this is wrong.' };
  const isLater = name.startsWith('acknowledgement.') || name === 'failure';
  return { status: 'absent', note: isLater ? 'None now. It shows only during or after a send.' : 'None on this page.' };
}

function checkOne(hook: Hook, profile: SiteProfile, composers: Composer[]): Finding {
  const nested = nestingOf(hook, profile, composers);
  if (nested) return checkNested(hook, nested);
  return hook.name.startsWith('composer.') ? checkInComposers(hook, composers) : checkInPage(hook);
}

export function checkHook({ name, finder }: Hook, profile: SiteProfile, composers: Composer[]): Finding {
  const fitted = fitToPage(profile, 'acknowledgement.');
  const own = checkOne({ name, finder }, fitted, composers);
  if (own.status === 'fits') return own;
  for (const [index, spare] of (profile.fallbacks?.[name] ?? []).entries()) {
    const { status, note } = checkOne({ name, finder: spare }, fitted, composers);
    if (status === 'fits') return { status, note: `By fallback ${index + 1}: ${note}` };
  }
  return own;
}
