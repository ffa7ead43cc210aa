import { endDrop, locateDrop, watchDrop } from './drop.ts';
import { receivePiece } from './files.ts';
import { describeFields, fillField } from './fill.ts';
import { parkForeignFrames } from './foreign-frames.ts';
import { awaitVerdict, liftGuard, postGuard } from './guard.ts';
import { type Description, describeIntent, type Intent } from './intent.ts';
import { aimGesture, aimKey } from './pointing.ts';
import { awaitPaint, standDown, wake } from './presence.ts';
import { commitField, readBack } from './read-back.ts';
import { revealRef, scrollBy } from './scroll.ts';
import { settle } from './settle.ts';
import { dropOn, offerFiles, uploadDirectly } from './upload.ts';

export const actingCalls = {
  wake,
  awaitPaint,
  standDown,
  parkForeignFrames,
  settle,
  describeIntent: (intent: Intent): Description => describeIntent(intent),
  aimGesture,
  aimKey,
  locateDrop,
  watchDrop,
  endDrop,
  postGuard,
  awaitVerdict,
  liftGuard,
  describeFields,
  fillField,
  commitField,
  readBack,
  receivePiece,
  uploadDirectly,
  dropOn,
  offerFiles,
  scrollBy,
  revealRef,
};
