// The `seal` tool: reads what would be sent from the page, and keeps it for the owner to approve.
import { bytesToHex, randomBytes } from '@noble/hashes/utils.js';
import type { Args } from '../../../actions/catalog.ts';
import { audienceDigest, intentDigest, summaryOf } from '../../../actions/digest.ts';
import { PosternError } from '../../../actions/errors.ts';
import type { ReplyTo } from '../../../actions/reply.ts';
import type { TabAccess } from '../core/context.ts';
import { frameById, frameOrTop } from '../core/frames.ts';
import { digestOf, type Sealers } from '../core/sealer.ts';
import type { State } from '../state/state.ts';
import { formSealer } from './form.ts';
import { messageSealer } from './message.ts';

export const SEALERS: Sealers = { message: messageSealer, form: formSealer };

export async function seal(
  { policy, ledger, bridge, changes }: State,
  context: TabAccess,
  args: Args<'seal'>,
): Promise<ReplyTo<'seal'>> {
  const { agent, tab } = context;
  const frame = await frameOrTop(context, args.ref);
  const site = frame.origin;
  policy.permit({ effect: 'prepare', agent, origin: site });
  // A site that is bound to a profile never gets the generic rules, even where the profile no longer fits.
  const hasProfile = context.site(site)?.profile ?? (await context.profileOf(frame));
  const sealer = SEALERS[hasProfile ? 'message' : 'form'];
  const target = await sealer.find(context, args, changes.typedIn(tab.id));
  const reading = await sealer.read(context, target);
  const { payload, notes } = reading;
  const digest = await digestOf(ledger.concealingKey, tab.id, target, reading);

  const snapshotId = `s${bytesToHex(randomBytes(12))}`;
  const shared = { snapshotId, digest, agent, tab: tab.id, site };
  const own = await frameById(context, target.frameId, target.documentId);
  const [{ active }, { loadedAt }] = await Promise.all([
    context.chromeTab.info(),
    own.call('documentFacts', {}),
    own.call('watchControl', { handle: target.handle, key: target.key, profile: await context.profileOf(own) }),
  ]);
  await ledger.update(({ seals }, at) => {
    const isExposed = target.kind === 'form' && (changes.lastElsewhere(site, tab.id)?.at ?? 0) >= loadedAt;
    const flags = { visited: active || undefined, changedElsewhere: isExposed || undefined };
    seals.set(snapshotId, { ...shared, at, target, payload, notes, unwatched: true, ...flags });
  });
  if (!bridge.connection) throw new PosternError('browser_disconnected', 'The link to the bridge was lost.');
  const facts = { intent: intentDigest(payload), audience: audienceDigest(payload), summary: summaryOf(payload) };
  await bridge.connection.remote.request('sealed', { ...shared, ...facts });
  return { head: { tab: tab.id, snapshot_id: snapshotId, digest, payload } };
}
