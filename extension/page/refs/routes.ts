// Tells a change of route, after which a control may mean something else, from a change of address that is none.
import { watchMutations } from '../dom/mutations.ts';

const NEW_RECORD = /(^|[\W_])(new|create|add|compose|draft|untitled)([\W_]|$)/i;
/** A router writes a path or a query there. */
const PLAIN_FRAGMENT = /^#[\w-]+$/;
/** How long a page is given to show the new content of a route. */
const PROBATION_MS = 5000;
/** An address that is rewritten any sooner after a click may be that click's doing. */
const AFTER_CLICK_MS = 1500;

let life = 0;
let address = routeOf(location.href);
let clicked = { at: -Infinity, href: '' };
/** What the page said before a change of address that may yet turn out to be one of route. */
let probation: { lines: string[]; until: number; hasChanged: boolean; stop(): void } | undefined;

/** A link to `#` is a button in all but name, and leads nowhere new. */
function routeOf(href: string): string {
  return href.replace(/#$/, '');
}

/** An autosave gives a new record its ID. An address in which an ID has changed may name another record. */
export function isHarmlessRewrite(then: URL, now: URL): boolean {
  const idsIn = ({ pathname, hash }: URL): string[] =>
    `${pathname}/${hash}`.split('/').filter((part) => /\d/.test(part));
  const keepsValues = [...then.searchParams].every(
    ([name, value]) => (now.searchParams.get(name) ?? (/\d/.test(value) ? '' : value)) === value,
  );
  const isSamePlace =
    then.pathname === now.pathname ||
    NEW_RECORD.test(then.pathname) ||
    now.pathname.startsWith(`${then.pathname.replace(/\/$/, '')}/`);
  return keepsValues && isSamePlace && idsIn(then).every((id) => idsIn(now).includes(id));
}

function shownLines(): string[] {
  // biome-ignore lint/performance/useDomNodeTextContent: a route may only hide the words of the last.
  return document.body?.innerText.split('\n') ?? [];
}

function endProbation(): void {
  probation?.stop();
  probation = undefined;
}

function beginProbation(): void {
  if (probation) return;
  const stop = watchMutations(() => {
    if (probation && performance.now() < probation.until) probation.hasChanged = true;
    else settleRoute();
  });
  probation = { lines: shownLines(), until: performance.now() + PROBATION_MS, hasChanged: false, stop };
}

function beginNewLife(): void {
  life++;
  address = routeOf(location.href);
  endProbation();
}

/** A menu only adds to what the page says. */
function hasLostWords(): boolean {
  if (!probation?.hasChanged) return false;
  probation.hasChanged = false;
  const now = shownLines().join('\n');
  return probation.lines.some((line) => !now.includes(line));
}

/** Grows with each route change and each return from the back/forward cache. */
export function incarnation(): number {
  // A sandboxed document gets no navigation events.
  if (address !== routeOf(location.href) || hasLostWords()) beginNewLife();
  return life;
}

/** Call as input begins: what changes from then on is not the last address's doing. */
export function settleRoute(): void {
  incarnation();
  endProbation();
}

/** A jump to another part of the page is answered with a new snapshot, as a route is. */
function leadsOutOfView(fragment: string): boolean {
  const { top = 0 } = document.getElementById(fragment.slice(1))?.getBoundingClientRect() ?? {};
  return top < 0 || top > innerHeight;
}

function onEntryChange({ navigationType, from }: NavigationCurrentEntryChangeEvent): void {
  const [then, now] = [new URL(from.url ?? address), new URL(location.href)];
  const followsClick = performance.now() - clicked.at < AFTER_CLICK_MS;
  const isSamePage = then.pathname + then.search === now.pathname + now.search;
  const isMenuLink =
    followsClick &&
    clicked.href === now.href &&
    isSamePage &&
    PLAIN_FRAGMENT.test(now.hash) &&
    (!then.hash || PLAIN_FRAGMENT.test(then.hash));
  const gainsId = (now.href.match(/\w*\d\w*/g) ?? []).some((id) => !then.href.split(/\W/).includes(id));
  const isAutosave = navigationType === 'replace' && gainsId && then.hash === now.hash && isHarmlessRewrite(then, now);
  const isBareLink = `${from.url}#` === now.href;
  if (navigationType === 'traverse') beginNewLife();
  else if (address === routeOf(now.href)) {
    if (navigationType === 'push' && !isBareLink) beginNewLife();
  } else if ((isMenuLink && !leadsOutOfView(now.hash)) || isAutosave) {
    address = routeOf(now.href);
    if (followsClick) beginProbation();
  } else beginNewLife();
}

export function watchRoutes(): void {
  const noteClick = (event: Event): void => {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    clicked = { at: performance.now(), href: link?.href ?? '' };
  };
  addEventListener('click', noteClick, true);
  addEventListener('pagehide', (event) => event.isTrusted && beginNewLife(), true);
  addEventListener('pageshow', (event) => event.isTrusted && event.persisted && beginNewLife(), true);
  navigation.addEventListener('currententrychange', onEntryChange);
}
