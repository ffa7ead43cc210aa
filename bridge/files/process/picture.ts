import { PosternError } from '../../../actions/errors.ts';
import { LIMITS } from '../../../actions/limits.ts';
import { pictureType } from '../../../actions/reply.ts';
import type { Content } from '../messages.ts';

/** Models scale a picture to about this anyway. */
const SIDE = 2000;

/** As it is if clients take it, and otherwise as a smaller JPEG. */
export async function readPicture(bytes: Buffer, type: string): Promise<Content> {
  const { data: mimeType } = pictureType.safeParse(type);
  if (mimeType && bytes.length <= LIMITS.pictureBytes)
    return { type: 'picture', image: { mimeType, base64: bytes.toString('base64') } };
  if (mimeType === 'image/webp')
    throw new PosternError('too_large', `A WebP picture may have ${LIMITS.pictureBytes} bytes.`, {
      next: 'Take a `screenshot` of it where a page shows it.',
    });
  const { Jimp } = await import('jimp');
  const picture = await Jimp.fromBuffer(bytes);
  const { width, height } = picture;
  if (Math.max(width, height) > SIDE) picture.scaleToFit({ w: SIDE, h: SIDE });
  const onWhite = new Jimp({ width: picture.width, height: picture.height, color: 0xffffffff }).composite(picture);
  let jpeg = await onWhite.getBuffer('image/jpeg', { quality: 80 });
  while (jpeg.length > LIMITS.pictureBytes) {
    onWhite.scale(0.95 * Math.sqrt(LIMITS.pictureBytes / jpeg.length));
    jpeg = await onWhite.getBuffer('image/jpeg', { quality: 80 });
  }
  const base64 = jpeg.toString('base64');
  const first = /tiff|gif/.test(type) ? ' Only its first image is shown.' : '';
  const note = `The picture has ${width} by ${height} pixels, and is given as a JPEG of ${onWhite.width} by ${onWhite.height}.${first}`;
  return { type: 'picture', image: { mimeType: 'image/jpeg', base64 }, note };
}
