// Who put what in a composer, so that `draft` never overwrites the owner's words.
import type { DraftKind } from '../../../actions/tools/drafting.ts';
import type { Composer } from './composers.ts';

/** What Postern knows of who put what in a composer. Whatever is not accounted for here is the owner's. */
export interface Authorship {
  /** Set where `draft` opened the composer, so that what it held then is the site's own template. */
  opened?: { as: DraftKind; message?: Element; body: string; at: number };
  /** The subject that the site or `draft` last put there. */
  subject?: string;
  /** What `draft` last wrote: at an offset in a textarea, or as nodes in an editor. */
  body?: { text: string; offset?: number; nodes?: ChildNode[] };
}

const known = new WeakMap<Element, Authorship>();
let latest: WeakRef<Element> | undefined;

export function authorshipOf({ root }: Composer): Authorship {
  const authorship = known.get(root) ?? {};
  known.set(root, authorship);
  return authorship;
}

/** Starts afresh, since some sites use one node for composer after composer. */
export function forget({ root }: Composer): void {
  known.delete(root);
  if (latest?.deref() === root) latest = undefined;
}

export function noteDrafted({ root }: Composer): void {
  latest = new WeakRef(root);
}

export function isLatestDraft({ root }: Composer): boolean {
  return latest?.deref() === root;
}
