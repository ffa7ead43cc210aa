// The page's side of `shared/page-protocol.ts`: each export answers the call of that name.

export { exchangeHoverStyles } from './dom/hover-styles.ts';
export { knowSecrets, noteSecrets } from './dom/secrets.ts';
export { attachFile, keepAttachments } from './draft/attach-files.ts';
export { awaitComposer, chooseComposer, clickOpener, composerToSeal } from './draft/choose-composer.ts';
export { finishDraft, removeSavedCopy, savedCopyOf } from './draft/finish.ts';
export { composerContents, reportDraft, writeDraft } from './draft/write-draft.ts';
export { forgetTouches } from './elements/touched.ts';
export { pointAt, previewAction } from './features/preview/preview.ts';
export { heading, selection, specialText } from './features/share-page/share-page.ts';
export { captureComposer } from './features/site-check/capture.ts';
export { checkProfile } from './features/site-check/check-profile.ts';
export { learnRow } from './features/teach/learn-row.ts';
export { awaitLesson, endTeaching, hooksForElsewhere, tryChat } from './features/teach/teach.ts';
export { describeAction } from './input/action-facts.ts';
export { awaitPaint, startMonitor, stopMonitor } from './input/activity-monitor.ts';
export {
  catchFiles,
  countOffers,
  dropOffers,
  loadAside,
  nextOffer,
  offerChunk,
  offerSource,
  stopCatching,
} from './input/catch-files.ts';
export { waitForDomIdle } from './input/dom-idle.ts';
export { endDrop, isOverTarget, locateDrop, watchDrop } from './input/drop.ts';
export { queueField, recallFields } from './input/field-queue.ts';
export { receiveChunk } from './input/files.ts';
export { describeFields } from './input/fill.ts';
export { parkForeignFrames } from './input/foreign-frames.ts';
export { awaitOwnerInput, holdForms, releaseForms, takeHeldForm } from './input/form-hold.ts';
export { locateHover, prepareAndIntercept, prepareGesture, prepareKey } from './input/gestures.ts';
export { guardPage, takeHeldWrites } from './input/guard-hold.ts';
export { awaitVerdict, installInterceptor, removeInterceptor } from './input/hit-target-interceptor.ts';
export { checkEdit, commitField, readBack, requireValues, restoreField } from './input/read-back.ts';
export { copyField, readField } from './input/read-field.ts';
export { revealRef, revealRef as scrollToRef, scrollBy } from './input/scroll.ts';
export { selectPassage } from './input/select-passage.ts';
export { dropOn, offerFiles, uploadDirectly } from './input/upload.ts';
export { readAccount } from './profile/account.ts';
export { recogniseSite } from './profile/recognise.ts';
export { incarnation } from './refs/routes.ts';
export { wasWorked, watchControl } from './seal/control-watch.ts';
export { awaitInput, documentFacts, requestIcon } from './seal/document-facts.ts';
export { armForm, findFormControl, readForm } from './seal/form.ts';
export { scanText, watchText } from './seal/form-confirmation.ts';
export { armSend, awaitClosing, awaitConfirmation, disarmSend, offersUndo, readSealed } from './seal/message.ts';
export { awaitEdit } from './seal/owner-edits.ts';
export { frameAtIndex, frameThatGreets, greetParent, indexInParent, ownOrigin } from './snapshot/frame-holders.ts';
export { frameContentBox, frameTargets, pointThroughFrame, revealFrame } from './snapshot/frames.ts';
export { boxInView, survey } from './snapshot/masks.ts';
export { nextChunk } from './snapshot/pager.ts';
export { isInState, nextChange } from './snapshot/waiting.ts';
