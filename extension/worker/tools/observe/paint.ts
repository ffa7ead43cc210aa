// Crops and masks a screenshot.
import { base64 } from '@scure/base';
import { LIMITS } from '../../../../actions/limits.ts';
import type { Reply } from '../../../../actions/reply.ts';
import type { Box } from '../../../shared/geometry.ts';
import type { Mask } from '../../../shared/page-calls/snapshot.ts';

/** Models scale a larger picture down anyway. */
const LONGEST_SIDE = 2000;
const MARGIN = 2;

function cover(canvas: OffscreenCanvasRenderingContext2D, { box: { left, top, right, bottom }, label }: Mask): void {
  canvas.fillStyle = '#444';
  canvas.fillRect(left - MARGIN, top - MARGIN, right - left + 2 * MARGIN, bottom - top + 2 * MARGIN);
  canvas.fillStyle = '#fff';
  canvas.fillText(label, left + MARGIN, (top + bottom) / 2, Math.max(1, right - left - 2 * MARGIN));
}

function outline(canvas: OffscreenCanvasRenderingContext2D, { left, top, right, bottom }: Box): void {
  Object.assign(canvas, { strokeStyle: '#e8590c', lineWidth: 3 });
  canvas.strokeRect(left - 2 * MARGIN, top - 2 * MARGIN, right - left + 4 * MARGIN, bottom - top + 4 * MARGIN);
}

/** A PNG past the limit is a photograph, which JPEG suits better. Only if that is too large as well is it scaled down. */
async function encode(picture: OffscreenCanvas): Promise<NonNullable<Reply['image']>> {
  const png = await picture.convertToBlob({ type: 'image/png' });
  if (png.size <= LIMITS.pictureBytes) return { mimeType: 'image/png', bytes: new Uint8Array(await png.arrayBuffer()) };
  for (let shown = picture; ; ) {
    const jpeg = await shown.convertToBlob({ type: 'image/jpeg', quality: 0.8 });
    if (jpeg.size <= LIMITS.pictureBytes)
      return { mimeType: 'image/jpeg', bytes: new Uint8Array(await jpeg.arrayBuffer()) };
    const scale = 0.95 * Math.sqrt(LIMITS.pictureBytes / jpeg.size);
    shown = new OffscreenCanvas(Math.ceil(shown.width * scale), Math.ceil(shown.height * scale));
    const canvas = shown.getContext('2d', { alpha: false }) as OffscreenCanvasRenderingContext2D;
    canvas.imageSmoothingQuality = 'high';
    canvas.drawImage(picture, 0, 0, shown.width, shown.height);
  }
}

/** Crops a capture of a viewport that is `width` CSS pixels wide, and paints the masks over it. */
export async function paint(
  capture: string,
  width: number,
  masks: Mask[],
  crop: Box,
  outlined?: Box,
): Promise<NonNullable<Reply['image']>> {
  const captured = await createImageBitmap(new Blob([base64.decode(capture) as BlobPart]));
  const [across, down] = [crop.right - crop.left, crop.bottom - crop.top];
  const scale = Math.min(1, LONGEST_SIDE / Math.max(across, down));
  const picture = new OffscreenCanvas(Math.ceil(across * scale), Math.ceil(down * scale));
  const canvas = picture.getContext('2d', { alpha: false }) as OffscreenCanvasRenderingContext2D;
  canvas.scale(scale, scale);
  canvas.translate(-crop.left, -crop.top);
  canvas.imageSmoothingQuality = 'high';
  canvas.drawImage(captured, 0, 0, width, (captured.height * width) / captured.width);
  captured.close();
  Object.assign(canvas, { font: '11px sans-serif', textBaseline: 'middle' });
  for (const mask of masks) cover(canvas, mask);
  if (outlined) outline(canvas, outlined);
  return encode(picture);
}
