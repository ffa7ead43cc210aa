import * as z from 'zod';
import { addressOf, refPrefix } from '../../../actions/ids.ts';
import { LEASE_SERIALS, type Lease } from '../../page/seeing/lease.ts';
import type { TabContext } from '../context.ts';
import type { Frame, Place } from './frame.ts';

/** Where the refs with serials from `from` up to `to` were given. */
interface Home {
  from: number;
  to: number;
  place: Place;
  lineage: string;
}

interface Ledger {
  epoch: string;
  next: number;
  revision: number;
  /** No serial at or past this has left the worker, so a restarted one begins here. */
  reserved: number;
  homes: Home[];
  /** Settles when the last lease has come back. */
  turn: Promise<unknown>;
}

const RESERVE_AHEAD = 1000;
const MAX_HOMES = 5000;
const storedSchema = z.object({ format: z.literal(1), reserved: z.number() });
const ledgers = new Map<string, Ledger>();
const storageKey = (tab: string): string => `refs:${tab}`;

async function ledgerOf({ tab, epoch }: TabContext): Promise<Ledger> {
  let ledger = ledgers.get(tab.id);
  if (!ledger) {
    const key = storageKey(tab.id);
    const reserved = storedSchema.safeParse((await chrome.storage.session.get(key))[key]).data?.reserved ?? 0;
    ledger = ledgers.get(tab.id) ?? {
      epoch,
      next: reserved,
      revision: 0,
      reserved,
      homes: [],
      turn: Promise.resolve(),
    };
    ledgers.set(tab.id, ledger);
  }
  if (ledger.epoch !== epoch) Object.assign(ledger, { epoch, homes: [] });
  return ledger;
}

export function forgetRefs(tab: string): void {
  ledgers.delete(tab);
  void chrome.storage.session.remove(storageKey(tab));
}

export function homeOfRef({ tab, epoch }: TabContext, ref: string): Home | undefined {
  const { tab: refTab, serial = -1 } = addressOf(ref) ?? {};
  const ledger = ledgers.get(tab.id);
  if (refTab !== tab.id || ledger?.epoch !== epoch) return undefined;
  return ledger.homes.findLast(({ from, to }) => from <= serial && serial < to);
}

/** Differs once a document around this frame has changed its route or come back from the cache. */
export async function lineageOf({ parent }: Frame): Promise<string> {
  return parent ? (await Promise.all([lineageOf(parent), parent.call('incarnation')])).join('/') : '';
}

/** Counts one more observation of the tab. */
export async function nextRevision(context: TabContext): Promise<number> {
  return ++(await ledgerOf(context)).revision;
}

/** A frame without its visit, to keep. */
export function placeOf({ frameId, documentId, origin, parent }: Place): Place {
  return { frameId, documentId, origin, parent: parent && placeOf(parent) };
}

function settle(ledger: Ledger, frame: Frame, lineage: string, to: number): void {
  const last = ledger.homes.at(-1);
  if (last?.place.documentId === frame.documentId && last.lineage === lineage) last.to = to;
  else if (to > ledger.next) ledger.homes.push({ from: ledger.next, to, place: placeOf(frame), lineage });
  if (ledger.homes.length > MAX_HOMES) ledger.homes.shift();
  ledger.next = to;
}

/** Lets one page call give out refs. Leases of a tab take turns, which keeps refs short and unique across its frames. */
export async function withLease<Answer extends { nextSerial: number }>(
  context: TabContext,
  frame: Frame,
  observe: (lease: Lease) => Promise<Answer>,
): Promise<Answer> {
  const [ledger, lineage] = await Promise.all([ledgerOf(context), lineageOf(frame)]);
  const answered = ledger.turn.then(async () => {
    const from = ledger.next;
    let nextSerial = from + LEASE_SERIALS; // An answer that is lost may have used them all.
    try {
      const answer = await observe({ prefix: refPrefix(context.tab.id), lineage, from });
      nextSerial = answer.nextSerial;
      return answer;
    } finally {
      settle(ledger, frame, lineage, nextSerial);
    }
  });
  ledger.turn = answered.catch(() => undefined);
  const answer = await answered;
  if (ledger.next > ledger.reserved) {
    const reserved = ledger.next + RESERVE_AHEAD;
    await chrome.storage.session.set({ [storageKey(context.tab.id)]: { format: 1, reserved } });
    ledger.reserved = reserved;
  }
  return answer;
}
