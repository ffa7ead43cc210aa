// Refs: each names one node, and fails once that may mean something else.
import { PosternError } from '../../../actions/errors.ts';
import { REF_RANGE_SIZE, type RefRange } from '../../shared/page-calls/snapshot.ts';
import { withDomCache } from '../dom/dom-cache.ts';
import { describe } from '../elements/names.ts';
import { type Fingerprint, readOwnFingerprint, stillHolds } from './fingerprint.ts';
import { incarnation } from './routes.ts';
import { RowContextReader } from './row-context.ts';

interface Entry {
  readonly ref: string;
  readonly element: WeakRef<Element>;
  fingerprint: Fingerprint;
  /** Its fingerprint was once seen to differ. Changing back does not revive it. */
  changed?: true;
}

const FIRST_SWEEP = 20_000;

const byRef = new Map<string, Entry>();
let byElement = new WeakMap<Element, Entry>();
let sweepAt = FIRST_SWEEP;
let epoch: string | undefined;
let scope: string | undefined;
let life = 0;
let generation = 0;
/** The element that the pointer is about to reach, as it was before. */
let approached: { element: Element; text: string | null; values: string[] } | undefined;

function forgetAll(): void {
  generation++;
  byRef.clear();
  byElement = new WeakMap();
}

function followRoute(): void {
  if (life !== incarnation()) forgetAll();
  life = incarnation();
}

/** Differs each time that all refs have gone stale. */
export function refsGeneration(): number {
  followRoute();
  return generation;
}

export function enterEpoch(current: string): void {
  if (current !== epoch) forgetAll();
  epoch = current;
}

/** The element of a ref, whatever it has become. Returns undefined if the ref is stale. */
export function peekRef(ref: string): Element | undefined {
  followRoute();
  const element = byRef.get(ref)?.element.deref();
  if (element?.isConnected && element.ownerDocument === document) return element;
  byRef.delete(ref);
  return undefined;
}

export function staleRef(ref: string): PosternError {
  return new PosternError('stale_ref', `${ref} is no longer on the page.`);
}

/** The very node that the ref was given for. Throws `stale_ref`, or `element_changed` if it now means something else. */
export function resolveRef(ref: string): Element {
  return withDomCache(() => checkedElement(ref));
}

/** Call before the pointer goes to an element. A tooltip's script may then move its words from one attribute to another. */
export function expectTooltip(element: Element): void {
  approached = { element, text: element.textContent, values: [...element.attributes].map(({ value }) => value) };
}

/** A list that an item is dragged out of says something else from then on, and is still that list. */
export function expectRemoval(ref: string, item: Node): void {
  const entry = byRef.get(ref);
  if (!entry) return;
  const around = entry.fingerprint.around.map((row) =>
    row.element.deref()?.contains(item) ? { ...row, texts: [], leading: 0 } : row,
  );
  entry.fingerprint = { ...entry.fingerprint, around };
}

function isRenamedByTooltip(element: Element, then: string, now: string): boolean {
  if (approached?.element !== element || approached.text !== element.textContent) return false;
  const [[role, , ...purpose], [roleNow, name = '', ...purposeNow]] = [then.split('\n'), now.split('\n')];
  const isSameControl = role === roleNow && purpose.join() === purposeNow.join();
  return isSameControl && (name === '' || approached.values.includes(name)) && element.matches(':hover');
}

function checkedElement(ref: string): Element {
  const element = peekRef(ref);
  const entry = byRef.get(ref);
  if (!element || !entry) throw staleRef(ref);
  const own = readOwnFingerprint(element);
  if (own !== entry.fingerprint.own && isRenamedByTooltip(element, entry.fingerprint.own, own))
    entry.fingerprint = { ...entry.fingerprint, own };
  if (!entry.changed && stillHolds(entry.fingerprint, element, own, new RowContextReader())) return element;
  entry.changed = true;
  const what =
    own === entry.fingerprint.own
      ? 'The row or dialog around it has changed'
      : 'Its role, name, type or target has changed';
  throw new PosternError('element_changed', `${ref} is not what it was when you saw it. ${what}.`, {
    page: `It is now ${describe(element)}`,
  });
}

function sweep(): void {
  for (const ref of byRef.keys()) peekRef(ref);
  sweepAt = Math.max(FIRST_SWEEP, byRef.size * 2);
}

/** Gives out the refs of one observation. */
export class RefAllocator {
  nextSerial: number;
  readonly #reader = new RowContextReader();

  /** Without a range it gives out none. */
  constructor(private readonly refRange: RefRange | undefined) {
    this.nextSerial = refRange?.from ?? 0;
    followRoute();
    if (!refRange) return;
    const current = `${refRange.prefix} ${refRange.lineage}`;
    if (current !== scope) forgetAll();
    scope = current;
    if (byRef.size > sweepAt) sweep();
  }

  /** The ref that the element already has, if its fingerprint holds. */
  held(element: Element, own: string): string | undefined {
    const entry = byElement.get(element);
    if (!entry || entry.changed || !byRef.has(entry.ref)) return undefined;
    if (stillHolds(entry.fingerprint, element, own, this.#reader)) return entry.ref;
    entry.changed = true;
    return undefined;
  }

  refFor(element: Element, own: string): string | undefined {
    if (!this.refRange) return undefined;
    const fingerprint = { own, around: this.#reader.around(element) };
    const held = this.held(element, own);
    if (held) {
      // The agent has now seen any text that was added to the row, so that counts from here on.
      (byRef.get(held) as Entry).fingerprint = fingerprint;
      return held;
    }
    if (this.nextSerial >= this.refRange.from + REF_RANGE_SIZE)
      throw new PosternError('too_large', 'The page has too many controls.');
    const entry = {
      ref: this.refRange.prefix + (this.nextSerial++).toString(36),
      element: new WeakRef(element),
      fingerprint,
    };
    byRef.set(entry.ref, entry);
    byElement.set(element, entry);
    return entry.ref;
  }
}
