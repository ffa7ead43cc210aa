// Seals a form on a site with no profile.
import { isSameValue } from '../../../actions/canonical-json.ts';
import { PosternError } from '../../../actions/errors.ts';
import type { SealTarget } from '../../../actions/ledger.ts';
import type { FormReading } from '../../../actions/page-answers.ts';
import type { SubmitForm } from '../../../actions/payload.ts';
import { normalizeConfirmation } from '../../shared/confirmation-text.ts';
import { readyDebugger } from '../core/debugger.ts';
import type { Frame } from '../core/frame.ts';
import { frameById, frameOfRef } from '../core/frames.ts';
import type { Reading, Sealer } from '../core/sealer.ts';
import { FormWatch } from './form-confirmation.ts';

function readingOf({ origin }: Frame, { expect }: SealTarget, { concealed, ...form }: FormReading): Reading {
  const payload: SubmitForm = { type: 'SubmitForm', site: origin, ...form, expect };
  return { payload, concealed };
}

export const formSealer: Sealer = {
  async find(context, { ref, expect }) {
    if (!ref) {
      const next = 'Give the ref of the submit button, and as `expect` the confirmation that should follow.';
      const message = 'ref: this site has no profile, so a seal needs the control that submits.';
      throw new PosternError('invalid_request', message, { next });
    }
    if (expect !== undefined && !normalizeConfirmation(expect)) {
      throw new PosternError('invalid_request', 'expect: digits are not compared, so it needs some words.');
    }
    const [frame] = await Promise.all([frameOfRef(context, ref), readyDebugger(context)]);
    const handle = await frame.call('findFormControl', { ref });
    return { kind: 'form', frameId: frame.frameId, documentId: frame.documentId, handle, expect };
  },

  async read(context, target) {
    const frame = await frameById(context, target.frameId, target.documentId);
    return readingOf(frame, target, await frame.call('readForm', target));
  },

  async arm(context, target, { payload, concealed }) {
    const [frame] = await Promise.all([frameById(context, target.frameId, target.documentId), readyDebugger(context)]);
    const { actionPoint, reading, before } = await frame.call('armForm', target);
    const now = readingOf(frame, target, reading);
    if (!isSameValue({ payload: now.payload, concealed: now.concealed }, { payload, concealed })) {
      throw new PosternError('element_changed', 'The form has changed since it was sealed.');
    }
    // A form in a frame can load its answer into the whole tab, so what the top document says is noted too.
    const { expect } = target;
    const isFramed = frame.parent && frame.top.origin === frame.origin;
    const watch = new FormWatch(frame, expect, [
      before,
      ...(isFramed ? [await frame.top.call('scanText', { expect })] : []),
    ]);
    return { frame, actionPoint, confirm: (signal, isClicked) => watch.confirm(signal, isClicked) };
  },
};
