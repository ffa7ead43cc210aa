// Seals a form on a site with no profile.
import { isSameValue } from '../../../actions/canonical-json.ts';
import { PosternError } from '../../../actions/errors.ts';
import type { SealTarget } from '../../../actions/ledger.ts';
import type { FormReading } from '../../../actions/page-answers.ts';
import type { SubmitForm } from '../../../actions/payload.ts';
import { normalizeConfirmation } from '../../shared/confirmation-text.ts';
import { readyDebugger } from '../core/debugger.ts';
import { unlessBlocked } from '../core/dialogs.ts';
import type { Frame } from '../core/frame.ts';
import { frameById, frameOfRef } from '../core/frames.ts';
import { attachToFrames } from '../core/inner-frames.ts';
import type { Reading, Sealer } from '../core/sealer.ts';
import { FormWatch } from './form-confirmation.ts';

const PROBE_MS = 1000;
/** These say that there is no such icon, or none for this caller, and nothing against the header. */
const UNBOTHERED = [401, 404, 405, 410];

function readingOf(
  { origin }: Frame,
  { expect, key }: SealTarget,
  { concealed, ...form }: FormReading,
): Reading & { payload: SubmitForm } {
  const payload: SubmitForm = { type: 'SubmitForm', site: origin, ...form, key, expect };
  return { payload, concealed };
}

/** The frame's origin, if its server speaks HTTP/1.1 and takes `Expect: 100-continue`. Some firewalls refuse that header. */
async function continueOriginOf(frame: Frame): Promise<string | undefined> {
  const { protocol } = await frame.call('documentFacts', {});
  if (protocol !== 'http/1.1' && !frame.origin.startsWith('http:')) return undefined;
  const url = `${frame.origin}/favicon.ico`;
  const statuses: (number | undefined)[] = [];
  const end = await frame.access.chromeTab.debugger.network.intercept({
    allows: () => true,
    follow: (request) =>
      request.url === url && !request.isRedirect
        ? { expectsContinue: true, onAnswer: (status) => statuses.push(status) }
        : undefined,
  });
  await frame.call('requestIcon', { url, withinMs: PROBE_MS }).finally(end);
  const [status] = statuses;
  return status !== undefined && (status < 400 || UNBOTHERED.includes(status)) ? frame.origin : undefined;
}

export const formSealer: Sealer = {
  async find(context, { ref, expect, key }, typed) {
    if (!ref) {
      const next = 'Give the ref of the submit button, and as `expect` the confirmation that should follow.';
      const message = 'ref: this site has no profile, so a seal needs the control that submits.';
      throw new PosternError('invalid_request', message, { next });
    }
    if (expect !== undefined && !normalizeConfirmation(expect)) {
      throw new PosternError(
        'invalid_request',
        'expect: digits and punctuation are not compared, so it needs some words.',
      );
    }
    const [frame] = await Promise.all([frameOfRef(context, ref), readyDebugger(context)]);
    const handle = await frame.call('findFormControl', { ref, key, typed });
    return { kind: 'form', frameId: frame.frameId, documentId: frame.documentId, handle, expect, key };
  },

  async read(context, target) {
    const frame = await frameById(context, target.frameId, target.documentId);
    return readingOf(frame, target, await frame.call('readForm', target));
  },

  async arm(context, target, { payload, concealed }) {
    const [frame] = await Promise.all([frameById(context, target.frameId, target.documentId), readyDebugger(context)]);
    await unlessBlocked(context, attachToFrames(frame));
    const continueAt = await continueOriginOf(frame);
    const { actionPoint, reading, before, echo } = await frame.call('armForm', target);
    const now = readingOf(frame, target, reading);
    if (!isSameValue({ payload: now.payload, concealed: now.concealed }, { payload, concealed })) {
      throw new PosternError('element_changed', 'The form has changed since it was sealed.');
    }
    // A form in a frame can load its answer into the whole tab, so what the top document says is noted too.
    const { expect } = target;
    const isFramed = frame.parent && frame.top.origin === frame.origin;
    const watch = new FormWatch(frame, now.payload, echo, [
      before,
      ...(isFramed ? [await frame.top.call('scanText', { expect })] : []),
    ]);
    return {
      frame,
      actionPoint,
      repeats: { continueAt },
      confirm: (watching) => watch.confirm(watching),
      retraction: () => watch.retraction(),
      onSent: () => void frame.call('forgetTouches').catch(() => undefined),
    };
  },
};
