// The `screenshot` tool.
import { base64 } from '@scure/base';
import type { Args } from '../../../../actions/catalog.ts';
import { PosternError } from '../../../../actions/errors.ts';
import type { Reply, ReplyTo } from '../../../../actions/reply.ts';
import { type Box, intersect, overlaps } from '../../../shared/geometry.ts';
import type { Mask, Survey } from '../../../shared/page-calls/snapshot.ts';
import type { ActionCard } from '../../../shared/view.ts';
import type { TabContext } from '../../core/context.ts';
import { readyDebugger } from '../../core/debugger.ts';
import { unlessBlocked } from '../../core/dialogs.ts';
import { Frame } from '../../core/frame.ts';
import { holderOf, revealFrame } from '../../core/frame-geometry.ts';
import { frameOfRef, isUnreadable, topFrame } from '../../core/frames.ts';
import { framesByHolder } from './frame-holders.ts';
import { paint } from './paint.ts';

/** All in the coordinates of the surveyed frame. */
interface Scene {
  width: number;
  height: number;
  masks: Mask[];
  /** Every document that shows, so that one swapped during the capture is noticed. */
  documents: string[];
}

type Framing = (subject: Box, viewport: Box) => Box;
type Painted = { box: Box; image: NonNullable<Reply['image']> };

const ATTEMPTS = 4;
/** Of a card's picture. */
const [WIDTH, HEIGHT] = [640, 150];

function placed(box: Box, content: Survey['frames'][number]['content']): Box {
  const { left, top, scaleX, scaleY } = content;
  return intersect(content, {
    left: left + box.left * scaleX,
    top: top + box.top * scaleY,
    right: left + box.right * scaleX,
    bottom: top + box.bottom * scaleY,
  });
}

/** A frame is masked whole unless its own masks can be placed. */
async function sceneOf(frame: Frame): Promise<Scene> {
  const { width, height, masks, frames } = await frame.call('survey');
  const inner = frames.length > 0 ? await framesByHolder(frame) : undefined;
  const documents = [frame.documentId];
  for (const { handle, box, content, upright } of frames) {
    const child = inner?.get(handle);
    const scene = child instanceof Frame ? await sceneOf(child).catch(nothingIfUnreadable) : undefined;
    documents.push(...(scene?.documents ?? []));
    if (!scene || (!upright && scene.masks.length > 0)) masks.push({ box, label: 'frame not shown' });
    else masks.push(...scene.masks.map((mask) => ({ ...mask, box: placed(mask.box, content) })));
  }
  return { width, height, masks: masks.filter(({ box }) => overlaps(box, box)), documents };
}

function nothingIfUnreadable(thrown: unknown): undefined {
  if (isUnreadable(thrown)) return undefined;
  throw thrown;
}

async function boxInTab(frame: Frame, box: Box): Promise<Box> {
  const { parent } = frame;
  if (!parent) return box;
  return boxInTab(parent, placed(box, await parent.call('frameContentBox', await holderOf(frame, parent))));
}

async function cropFor(context: TabContext, ref: string): Promise<Box> {
  const frame = await frameOfRef(context, ref);
  await revealFrame(frame);
  return boxInTab(frame, await frame.call('boxInView', ref));
}

/** `frameOf` chooses the part of the viewport to keep, given the box of `ref`. */
async function capture(context: TabContext, ref: string | undefined, frameOf?: Framing): Promise<Painted> {
  await readyDebugger(context);
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const subject = ref ? await cropFor(context, ref) : undefined;
    const before = await sceneOf(await topFrame(context));
    const { data } = await unlessBlocked(
      context,
      context.chromeTab.debugger.send('Page.captureScreenshot', {
        format: 'png',
        optimizeForSpeed: true,
      }),
    );
    const after = await sceneOf(await topFrame(context));
    // The masks are painted on afterwards, where the page cannot undo them, so nothing may have moved in between.
    if (JSON.stringify(before) !== JSON.stringify(after)) continue;
    const whole = { left: 0, top: 0, right: after.width, bottom: after.height };
    const box = intersect(subject ? (frameOf?.(subject, whole) ?? subject) : whole, whole);
    if (!overlaps(box, box))
      throw new PosternError('not_reachable', 'It cannot be brought into view.', { reason: 'offscreen' });
    return { box, image: await paint(data, after.width, after.masks, box, frameOf && subject) };
  }
  throw new PosternError('not_reachable', 'A secret field or a frame keeps moving, so it cannot be masked.', {
    reason: 'moving',
    next: 'Use `snapshot` or `read`, or call again when the page is at rest.',
  });
}

export async function screenshot(context: TabContext, { ref }: Args<'screenshot'>): Promise<ReplyTo<'screenshot'>> {
  return { head: { tab: context.tab.id }, image: (await capture(context, ref)).image };
}

/** Around the subject's middle, or from its corner if it is larger than that. */
function surroundings(subject: Box, viewport: Box): Box {
  const start = (from: number, to: number, size: number, end: number): number =>
    Math.max(0, Math.min(from - 16, (from + to - size) / 2, end - size));
  const left = start(subject.left, subject.right, WIDTH, viewport.right);
  const top = start(subject.top, subject.bottom, HEIGHT, viewport.bottom);
  return { left, top, right: left + WIDTH, bottom: top + HEIGHT };
}

/** A small picture for the owner, masked as an agent's would be, with the control outlined. */
export async function pictureAround(context: TabContext, ref: string): Promise<ActionCard['picture']> {
  const { box, image } = await capture(context, ref, surroundings);
  const [width, height] = [Math.round(box.right - box.left), Math.round(box.bottom - box.top)];
  return { source: `data:${image.mimeType};base64,${base64.encode(image.bytes)}`, width, height };
}
