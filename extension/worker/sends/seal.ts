import { bytesToHex, randomBytes } from '@noble/hashes/utils.js';
import { audienceDigest, encodeForDigest, intentDigest, sealDigest, summaryOf } from '../../../actions/digest.ts';
import { PosternError } from '../../../actions/errors.ts';
import { payloadSchema } from '../../../actions/payload.ts';
import { permit } from '../consent/authority.ts';
import type { TabContext, TabHandlers } from '../context.ts';
import { formSealer } from '../forms/sealer.ts';
import { type Frame, frameOfRef, topFrame } from '../frames/frames.ts';
import { currentConnection } from '../link/link.ts';
import { profileIn } from '../sites/recognise.ts';
import { messageSealer } from '../sites/sealer.ts';
import { concealingKey } from './ledger.ts';
import { update } from './report.ts';
import type { Reading, Sealer, SealTarget } from './sealer.ts';

export function sealerOf({ kind }: Pick<SealTarget, 'kind'>): Sealer {
  return kind === 'message' ? messageSealer : formSealer;
}

/** Reads what would be sent from the page as it is now, with its digest. */
export async function readBack(context: TabContext, target: SealTarget): Promise<Reading & { digest: string }> {
  const reading = await sealerOf(target).read(context, target);
  const payload = payloadSchema.parse(reading.payload);
  const mac = await crypto.subtle.sign('HMAC', concealingKey(), encodeForDigest('concealed', reading.concealed));
  const { frameId, documentId, handle } = target;
  const binding = { tab: context.tab.id, frameId, documentId, handle, concealed: bytesToHex(new Uint8Array(mac)) };
  return { ...reading, digest: sealDigest(payload, binding) };
}

/** A site that is bound to a profile never gets the generic rules, even where the profile no longer fits. */
async function hasProfile(context: TabContext, frame: Frame): Promise<boolean> {
  return Boolean(context.site(frame.origin)?.profile ?? (await profileIn(context, frame)));
}

export const sealHandlers: TabHandlers<'seal'> = {
  async seal(context, args) {
    const { agent, tab } = context;
    const frame = await (args.ref ? frameOfRef(context, args.ref) : topFrame(context));
    const site = frame.origin;
    permit({ effect: 'prepare', agent, origin: site });
    const kind = (await hasProfile(context, frame)) ? 'message' : 'form';
    const target = await sealerOf({ kind }).find(context, args);
    const { payload, notes, digest } = await readBack(context, target);

    const snapshotId = `s${bytesToHex(randomBytes(12))}`;
    const shared = { snapshotId, digest, agent, tab: tab.id, site };
    await update(({ seals }, at) => seals.set(snapshotId, { ...shared, at, target, payload, notes }));
    const connection = currentConnection();
    if (!connection) throw new PosternError('browser_disconnected', 'The link to the bridge was lost.');
    const facts = { intent: intentDigest(payload), audience: audienceDigest(payload), summary: summaryOf(payload) };
    await connection.remote.request('sealed', { ...shared, ...facts });
    return { head: { tab: tab.id, snapshot_id: snapshotId, digest, payload } };
  },
};
