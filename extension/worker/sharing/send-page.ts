import { messageOf } from '../../../actions/errors.ts';
import { LIMITS } from '../../../actions/limits.ts';
import { isAllowable, isLoopback, originOf } from '../../../authz/origins.ts';
import type { Excerpt } from '../../page/sharing/selection.ts';
import { bridgeOrigins } from '../bridge-origins.ts';
import { siteAt } from '../consent/policy.ts';
import { allFrames, type Frame, visitTab } from '../frames/frames.ts';
import { readWhole } from '../seeing/markdown.ts';
import { bridgeForOwner } from './link.ts';

const CUT = `\n\n[Cut here: the page is longer than ${LIMITS.shareChars.toLocaleString('en')} characters.]`;

interface Wish {
  note?: string;
  /** The frame whose selection the owner chose from the context menu. */
  frameId?: number;
}

function capped({ text, cut }: Excerpt): string {
  return (cut ? text.slice(0, LIMITS.shareChars - CUT.length) + CUT : text).toWellFormed();
}

async function enter(chromeId: number): Promise<Frame> {
  const origin = originOf((await chrome.tabs.get(chromeId)).url ?? '');
  // Plain HTTP can be sent though it cannot be allowed. The bridge's own page, with its pairing code, can be neither.
  const isPlainHttp = origin.startsWith('http:') && !isLoopback(origin);
  if (!isPlainHttp && !isAllowable(origin, bridgeOrigins())) throw new Error('This page cannot be sent.');
  const signal = AbortSignal.timeout(LIMITS.callMs);
  return visitTab(chromeId, { signal, site: (each) => each === origin || siteAt(each) });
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

/** Reads the tab once and hands the text to the bridge. It changes no site, mode or tab. Gives what to tell the owner. */
export async function sendPage(chromeId: number, { note = '', frameId }: Wish): Promise<string> {
  bridgeForOwner();
  const top = await enter(chromeId);
  const { url, title } = await top.call('heading');
  const selection = await selectionIn(top, frameId);
  const excerpt = selection ?? (await top.call('specialText')) ?? (await readWhole(top, LIMITS.shareChars));
  if (!excerpt.text) throw new Error('This page has no text to send.');

  const kind = selection ? 'selection' : 'page';
  await bridgeForOwner()
    .request('share', { kind, url, title, text: capped(excerpt), note: note.trim().toWellFormed() || undefined })
    .catch((error) => {
      throw new Error(`The bridge did not confirm it. ${messageOf(error)}`);
    });
  return `Sent ${excerpt.cut ? 'the first part of ' : ''}this ${kind}. Ask your assistant to read it.`;
}
