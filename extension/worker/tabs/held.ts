import * as z from 'zod';
import { PosternError } from '../../../actions/errors.ts';
import { tabId } from '../../../actions/ids.ts';
import { originOf } from '../../../authz/origins.ts';
import type { TabHandle } from '../context.ts';
import { record } from '../owner/record.ts';
import { Signal } from '../signal.ts';
import { lasting, untilBrowserCloses } from '../storage.ts';
import { joinGroup, leaveGroup } from './group.ts';

const heldTabSchema = z.object({
  id: z.string(),
  chromeId: z.number(),
  /** Null for a shared tab that no agent has used yet. */
  owner: z.string().nullable(),
  shared: z.boolean(),
  /** The tab group that it must stay in. A pop-up window has no groups, and gives -1. */
  groupId: z.number(),
  origin: z.string(),
});
export type HeldTab = z.infer<typeof heldTabSchema>;

// Chrome reuses its tab IDs after a restart, so what is held must not outlive the browser.
const storedTabs = untilBrowserCloses('held-tabs', z.array(heldTabSchema));
const storedNumbers = lasting('tab-numbers', z.object({ browser: z.number(), serial: z.number() }));

const tabs = new Map<string, HeldTab>();
const joining = new Set<number>();
let numbers: { browser: number; serial: number } | undefined;

export const tabsChanged = new Signal();
/** The tab is no longer any agent's: it was closed, given back or taken back. */
export const tabReleased = new Signal<TabHandle>();

export async function loadHeldTabs(): Promise<void> {
  const [held = [], loaded] = await Promise.all([storedTabs.load(), storedNumbers.load()]);
  numbers = loaded;
  for (const tab of held) tabs.set(tab.id, tab);
}

function changed(): void {
  tabsChanged.emit();
  void storedTabs.save(heldTabs());
}

export function heldTabs(): HeldTab[] {
  return [...tabs.values()];
}

export function heldTab(id: string): HeldTab | undefined {
  return tabs.get(id);
}

export function heldByChromeId(chromeId: number): HeldTab | undefined {
  return heldTabs().find((tab) => tab.chromeId === chromeId);
}

/** Whether Postern itself is putting this tab into its group right now. */
export function isJoining(chromeId: number): boolean {
  return joining.has(chromeId);
}

/** Tab IDs hold the number that the bridge gave this browser, so a new number ends every hold. */
export async function adoptBrowserNumber(browser: number): Promise<void> {
  if (numbers?.browser === browser) return;
  releaseAllTabs();
  numbers = { browser, serial: numbers?.serial ?? 0 };
  await storedNumbers.save(numbers);
}

async function nextTabId(): Promise<string> {
  if (!numbers) throw new PosternError('browser_disconnected', 'Pair this browser first.');
  const { browser, serial } = numbers;
  numbers = { browser, serial: serial + 1 };
  await storedNumbers.save(numbers);
  return tabId(browser, serial + 1);
}

/** Gives the tab a new ID and puts it into the group of `windowId`, or of its own window. */
export async function holdTab(
  chromeId: number,
  { owner, shared, windowId }: Pick<HeldTab, 'owner' | 'shared'> & { windowId?: number },
): Promise<HeldTab> {
  joining.add(chromeId);
  try {
    const [id, groupId] = await Promise.all([nextTabId(), joinGroup(chromeId, windowId)]);
    const { url = '' } = await chrome.tabs.get(chromeId);
    const held = heldByChromeId(chromeId) ?? { id, chromeId, owner, shared, groupId, origin: originOf(url) };
    tabs.set(held.id, held);
    changed();
    return held;
  } finally {
    joining.delete(chromeId);
  }
}

export async function shareTab(chromeId: number): Promise<HeldTab> {
  const known = heldByChromeId(chromeId);
  if (known) return known;
  const held = await holdTab(chromeId, { owner: null, shared: true });
  record({ action: 'share_tab', site: held.origin, decision: 'allow: owner' });
  return held;
}

export function updateTab(id: string, change: Partial<Pick<HeldTab, 'owner' | 'origin' | 'chromeId'>>): void {
  const held = tabs.get(id);
  if (!held || Object.entries(change).every(([key, value]) => held[key as keyof HeldTab] === value)) return;
  Object.assign(held, change);
  changed();
}

function forget(held: HeldTab): void {
  tabs.delete(held.id);
  tabReleased.emit(held);
  changed();
}

/** Ends the agent's hold at once. The tab itself stays open, outside the group. */
export function releaseTab(id: string): void {
  const held = tabs.get(id);
  if (!held) return;
  forget(held);
  void leaveGroup(held.chromeId, held.groupId);
}

export function recordTakenBack({ owner, origin }: HeldTab): void {
  record({ action: 'take_back_tab', agent: owner ?? undefined, site: origin, decision: 'deny: owner' });
}

export function takeBackTab(id: string): void {
  const held = tabs.get(id);
  if (held) recordTakenBack(held);
  releaseTab(id);
}

export function releaseAllTabs(): void {
  for (const id of [...tabs.keys()]) releaseTab(id);
}

/** The tab gets a new ID, so that nothing of the last agent's (refs, seals, queued calls) carries over. */
export async function handTab(id: string, agent: string): Promise<HeldTab> {
  const held = tabs.get(id);
  if (!held) throw new PosternError('tab_not_found', 'That tab is no longer shared.');
  if (held.owner === agent) return held;
  record({ action: 'hand_tab', agent, site: held.origin, decision: 'allow: owner' });
  forget(held);
  return holdTab(held.chromeId, { owner: agent, shared: true });
}
