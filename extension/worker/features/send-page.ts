// "Send page to assistant": reads a tab once and hands its text to the bridge. It changes no site, mode or tab.
import { messageOf } from '../../../actions/errors.ts';
import { LIMITS } from '../../../actions/limits.ts';
import { isSendable, originOf } from '../../../authz/origins.ts';
import type { Excerpt } from '../../shared/page-calls/sites.ts';
import type { Frame } from '../core/frame.ts';
import { allFrames, topFrame } from '../core/frames.ts';
import type { State } from '../state/state.ts';
import { Traversal } from '../tools/observe/traversal.ts';
import { bridgeForOwner } from './owner-bridge.ts';

const LONGEST_READ_MS = 10_000;
const MOST_BYTES_PER_CHAR = 3;
const CUT = `\n\n[Cut here: the page is longer than ${LIMITS.shareChars.toLocaleString('en')} characters.]`;

interface SendPageOptions {
  note?: string;
  /** The frame whose selection the owner chose from the context menu. */
  frameId?: number;
}

function capped({ text, cut }: Excerpt): string {
  return (cut ? text.slice(0, LIMITS.shareChars - CUT.length) + CUT : text).toWellFormed();
}

async function enter({ browser, bridge, policy }: State, chromeId: number): Promise<Frame> {
  const chromeTab = browser.tab(chromeId);
  const origin = originOf((await chromeTab.info()).url ?? '');
  if (!isSendable(origin, bridge.origins)) throw new Error('This page cannot be sent.');
  const signal = AbortSignal.timeout(LIMITS.callMs);
  return topFrame({ chromeTab, signal, site: (each) => each === origin || policy.siteAt(each) });
}

/** A document and the frames in it that may be entered, as Markdown. */
async function readWhole(frame: Frame): Promise<Excerpt> {
  const maxChars = LIMITS.shareChars;
  const budget = { bytes: maxChars * MOST_BYTES_PER_CHAR, until: performance.now() + LONGEST_READ_MS };
  const { text, stop } = await new Traversal(frame, { kind: 'read' }).next(frame.access, budget);
  return { text: text.slice(0, maxChars).toWellFormed().trim(), cut: stop === 'cut' || text.length > maxChars };
}

async function selectionIn(top: Frame, frameId: number | undefined): Promise<Excerpt | undefined> {
  const isCandidate = (frame: Frame): boolean =>
    frameId === undefined ? frame.origin === top.origin : frame.frameId === frameId;
  const frames = (await allFrames(top)).filter(isCandidate);
  const found = await Promise.all(frames.map((frame) => frame.call('selection').catch(() => undefined)));
  const selection = found.findLast((each) => each?.text);
  if (selection || frameId === undefined) return selection;
  throw new Error('That selection is secret, unseen, or in a frame from a site that is not allowed.');
}

/** Returns what to tell the owner. */
export async function sendPage(
  state: State,
  chromeId: number,
  { note = '', frameId }: SendPageOptions,
): Promise<string> {
  bridgeForOwner(state);
  const top = await enter(state, chromeId);
  const { url, title } = await top.call('heading');
  const selection = await selectionIn(top, frameId);
  const excerpt = selection ?? (await top.call('specialText')) ?? (await readWhole(top));
  if (!excerpt.text) throw new Error('This page has no text to send.');

  const kind = selection ? 'selection' : 'page';
  await bridgeForOwner(state)
    .request('share', { kind, url, title, text: capped(excerpt), note: note.trim().toWellFormed() || undefined })
    .catch((error) => {
      throw new Error(`The bridge did not confirm it. ${messageOf(error)}`);
    });
  return `Sent ${excerpt.cut ? 'the first part of ' : ''}this ${kind}. Ask your assistant to read it.`;
}
