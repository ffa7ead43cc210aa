import { whileStill } from '../dom/still.ts';
import { endDrop, locateDrop, watchDrop } from './drop.ts';
import { queueField, recallFields } from './field-queue.ts';
import { receivePiece } from './files.ts';
import { describeFields } from './fill.ts';
import { parkForeignFrames } from './foreign-frames.ts';
import { awaitVerdict, liftGuard, postGuard } from './guard.ts';
import { type Description, describeIntent, type Intent } from './intent.ts';
import { aimAndGuard, aimGesture, aimKey } from './pointing.ts';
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
  describeIntent: (intent: Intent): Description => whileStill(() => describeIntent(intent)),
  aimGesture,
  aimAndGuard,
  aimKey,
  locateDrop,
  watchDrop,
  endDrop,
  postGuard,
  awaitVerdict,
  liftGuard,
  describeFields,
  queueField,
  recallFields,
  commitField,
  readBack,
  receivePiece,
  uploadDirectly,
  dropOn,
  offerFiles,
  scrollBy,
  revealRef,
};
