import { PosternError } from '../../../actions/errors.ts';
import type { SubmitForm } from '../../../actions/payload.ts';
import { gistOf } from '../../page/forms/gist.ts';
import type { FormReading } from '../../page/forms/reading.ts';
import { fire } from '../acting/fire.ts';
import { debuggerFor } from '../debugger/session.ts';
import { type Frame, frameById, frameOfRef } from '../frames/frames.ts';
import type { Reading, Sealer, SealTarget } from '../sends/sealer.ts';
import { Confirmation } from './confirmation.ts';

function readingOf({ origin }: Frame, { expect }: SealTarget, { concealed, ...form }: FormReading): Reading {
  const payload: SubmitForm = { type: 'SubmitForm', site: origin, ...form, expect };
  return { payload, concealed };
}

export const formSealer: Sealer = {
  async find(context, { ref, expect }) {
    if (!ref) {
      throw new PosternError(
        'invalid_request',
        'ref: this site has no profile, so a seal needs the control that submits.',
        {
          next: 'Give the ref of the submit button, and as `expect` the confirmation that should follow.',
        },
      );
    }
    if (expect !== undefined && !gistOf(expect)) {
      throw new PosternError('invalid_request', 'expect: digits are not compared, so it needs some words.');
    }
    const [frame] = await Promise.all([frameOfRef(context, ref), debuggerFor(context)]);
    const handle = await frame.call('findFormControl', { ref });
    return { kind: 'form', frameId: frame.frameId, documentId: frame.documentId, handle, expect };
  },

  async read(context, target) {
    const frame = await frameById(context, target.frameId, target.documentId);
    return readingOf(frame, target, await frame.call('readForm', target));
  },

  async arm(context, target, { payload, concealed }) {
    const [frame] = await Promise.all([frameById(context, target.frameId, target.documentId), debuggerFor(context)]);
    const { aim, reading, before } = await frame.call('armForm', target);
    if (JSON.stringify(readingOf(frame, target, reading)) !== JSON.stringify({ payload, concealed })) {
      throw new PosternError('element_changed', 'The form has changed since it was sealed.');
    }
    const confirmation = await Confirmation.before(context, frame, target.expect, before);
    return () =>
      confirmation.after(async () => {
        const fired = await fire(context, frame, aim);
        return fired.result === 'blocked' ? { result: 'blocked', reason: fired.error.code } : undefined;
      });
  },
};
