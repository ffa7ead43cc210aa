import { readAccount } from './account.ts';
import { awaitComposer, chooseComposer, clickOpener, composerToSeal } from './choosing.ts';
import { composerContents, reportDraft, writeDraft } from './drafting.ts';
import { recogniseSite } from './recognise.ts';
import { armSend, awaitClosing, awaitSign, disarmSend, readSealed } from './sealing.ts';
import { attachFile, keepAttachments } from './uploads.ts';

export const siteCalls = {
  recogniseSite,
  readAccount,
  chooseComposer,
  composerContents,
  clickOpener,
  awaitComposer,
  writeDraft,
  keepAttachments,
  attachFile,
  reportDraft,
  composerToSeal,
  readSealed,
  armSend,
  awaitSign,
  awaitClosing,
  disarmSend,
};
