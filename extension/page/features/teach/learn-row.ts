// Works out how a chat's log shows a message, from the one that the owner sent.
import { PosternError } from '../../../../actions/errors.ts';
import type { Fallbacks, LogHooks, SiteProfile, ValueHook } from '../../../../actions/profile.ts';
import type { ParamsOf, ResultOf } from '../../../shared/page-protocol.ts';
import { alternativesOf } from '../../../shared/sites/fallbacks.ts';
import { plainText } from '../../dom/plain-text.ts';
import { nodesIn } from '../../dom/tree.ts';
import { normalizeBody } from '../../profile/markup.ts';
import { findAll, soleValue } from '../../profile/selectors.ts';
import { isRendered } from '../../visibility/index.ts';
import { isTelling, lastingClasses, ownSelector, pathTo } from './selector-for.ts';

const LOG = '[role=log], [role=list], [role=feed], ul, ol, main, body';
const ROW_DEPTH = 6;
/** As in `<alice>` or `@alice:`. */
const DECORATED = '^[^\\p{L}\\p{N}]*(.*?)[^\\p{L}\\p{N}]*$';

function wordsOf(element: Element): string {
  return normalizeBody(plainText([element]));
}

/** The innermost elements, outside any editor, that show just these words. */
export function echoesOf(text: string): Element[] {
  const wanted = normalizeBody(text);
  const found = nodesIn(document.body, NodeFilter.SHOW_TEXT).flatMap((node) => {
    const start = normalizeBody(node.nodeValue ?? '');
    let element = start && wanted.startsWith(start) ? node.parentElement : null;
    while (element && wordsOf(element).length < wanted.length) element = element.parentElement;
    const isEcho = element && wordsOf(element) === wanted && !element.isContentEditable && !element.matches('textarea');
    return element && isEcho && isRendered(element) ? element : [];
  });
  return [...new Set(found)];
}

/** A chat may make a message of each line. */
export function lastLineOf(text: string): string {
  return text.split('\n').findLast((line) => normalizeBody(line) !== '') ?? text;
}

function senderIn(row: Element, text: Element, account: string): ValueHook | undefined {
  const hooksOn = (element: Element): ValueHook[] => {
    const selector = element === row ? undefined : pathTo(element, row, account.toLowerCase());
    const byAttribute = element
      .getAttributeNames()
      .filter((name) => name.startsWith('data-'))
      .map((attribute) => ({ selector, attribute }));
    return [
      ...byAttribute,
      ...(selector && element.childElementCount === 0 ? [{ selector }, { selector, pattern: DECORATED }] : []),
    ];
  };
  const parts = [row, ...findAll(row, '*').filter((element) => !text.contains(element))];
  return parts.flatMap(hooksOn).find((hook) => soleValue(hook, row) === account);
}

/** Rows differ in their other classes: by sender, by kind, and by what came before. */
function rowSelector(row: Element): string {
  const [first] = lastingClasses(row);
  return first ? `${row.localName}.${first}` : pathTo(row, document);
}

function logAround(echo: Element, account: string): { hooks: LogHooks; row: Element } | undefined {
  let text = echo;
  const wraps = (parent: Element): boolean =>
    wordsOf(parent) === wordsOf(echo) && !parent.matches(LOG) && !senderIn(parent, text, account);
  while (!isTelling(ownSelector(text)) && text.parentElement && wraps(text.parentElement)) text = text.parentElement;
  let row = text.parentElement;
  for (let depth = 0; row && depth < ROW_DEPTH && !row.matches(LOG); depth++, row = row.parentElement) {
    const selector = pathTo(text, row);
    if (findAll(row, selector).length > 1 && isTelling(selector)) break;
    const sender = findAll(row, selector)[0] === text && senderIn(row, text, account);
    if (!sender) continue;
    const followUp = sender.selector && `:not(:has(${sender.selector}))`;
    return { row, hooks: { type: 'log', row: rowSelector(row), text: selector, sender, followUp } };
  }
  return undefined;
}

/** A row that names nobody is known by all its classes, one of which may say that it is one's own. */
function logWithoutSender(echo: Element): { hooks: LogHooks; row: Element } | undefined {
  const row = echo.parentElement;
  const text = row && pathTo(echo, row);
  return row && text && findAll(row, text)[0] === echo
    ? { row, hooks: { type: 'log', row: pathTo(row, document), text } }
    : undefined;
}

function mendsFor(base: SiteProfile, echo: Element, hooks: LogHooks): Fallbacks {
  const misses = (name: 'row' | 'text'): boolean =>
    !alternativesOf(base, `acknowledgement.${name}`).some((hook) => echo.closest(hook));
  const hasSender = alternativesOf<ValueHook>(base, 'acknowledgement.sender').some(
    ({ selector }) => findAll(document, selector).length > 0,
  );
  if (!hasSender && !hooks.sender && alternativesOf(base, 'acknowledgement.sender').length > 0)
    throw new PosternError('profile_mismatch', 'Your message does not say who sent it in a way that Postern can read.');
  return {
    ...(misses('row') && { 'acknowledgement.row': [hooks.row] }),
    ...(misses('text') && { 'acknowledgement.text': [hooks.text] }),
    ...(!hasSender && hooks.sender && { 'acknowledgement.sender': [hooks.sender] }),
  };
}

export function learnRow({ text, account, base }: ParamsOf<'learnRow'>): ResultOf<'learnRow'> {
  const whole = echoesOf(text);
  const echoes = (whole.length > 0 ? whole : echoesOf(lastLineOf(text))).reverse();
  // A list of conversations may show the last message too.
  const inLog = echoes.filter((echo) => echo.closest('[role=log]') ?? !echo.closest('nav, aside, [role=navigation]'));
  const member = (base && base.account.parts.length > 1 && account.split('/').at(-1)) || account;
  const tries = [
    ...inLog.map((echo) => ({ echo, log: logAround(echo, member) })),
    ...inLog.map((echo) => ({ echo, log: logWithoutSender(echo) })),
  ];
  const { echo, log } = tries.find((each) => each.log) ?? {};
  if (!echo || !log) return undefined;
  return { hooks: log.hooks, isWhole: whole.length > 0, mends: base ? mendsFor(base, echo, log.hooks) : {} };
}
