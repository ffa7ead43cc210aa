// The `seal` tool: reads what would be sent from the page, and keeps it for the owner to approve.
import { bytesToHex, randomBytes } from '@noble/hashes/utils.js';
import type { Args } from '../../../actions/catalog.ts';
import { audienceDigest, intentDigest, summaryOf } from '../../../actions/digest.ts';
import { PosternError } from '../../../actions/errors.ts';
import type { Seal } from '../../../actions/ledger.ts';
import type { ReplyTo } from '../../../actions/reply.ts';
import type { SealFacts } from '../../../actions/wire/sends.ts';
import type { TabAccess } from '../core/context.ts';
import { frameById, frameOrTop } from '../core/frames.ts';
import { digestOf, type Sealers } from '../core/sealer.ts';
import type { State } from '../state/state.ts';
import { abridge } from './abridge.ts';
import { formSealer } from './form.ts';
import { messageSealer } from './message.ts';

export const SEALERS: Sealers = { message: messageSealer, form: formSealer };

/** Reads the target as it is now. Nothing is stored. */
export async function readSeal(
  { ledger }: State,
  context: TabAccess,
  { site, target }: Pick<Seal, 'site' | 'target'>,
): Promise<Omit<Seal, 'at'>> {
  const { agent, tab } = context;
  const reading = await SEALERS[target.kind].read(context, target);
  const digest = await digestOf(ledger.concealingKey, tab.id, target, reading);
  const snapshotId = `s${bytesToHex(randomBytes(12))}`;
  return { snapshotId, digest, agent, tab: tab.id, site, target, payload: reading.payload, notes: reading.notes };
}

/** All that the bridge learns of a seal. */
export function factsOf({ snapshotId, digest, agent, tab, site, payload }: Omit<Seal, 'at'>): SealFacts {
  const digests = { digest, intent: intentDigest(payload), audience: audienceDigest(payload) };
  return { snapshotId, ...digests, agent, tab, site, summary: summaryOf(payload) };
}

export async function seal(state: State, context: TabAccess, args: Args<'seal'>): Promise<ReplyTo<'seal'>> {
  const { policy, ledger, bridge, changes } = state;
  const { agent, tab } = context;
  const frame = await frameOrTop(context, args.ref);
  const site = frame.origin;
  policy.permit({ effect: 'prepare', agent, origin: site });
  // A site that is bound to a profile never gets the generic rules, even where the profile no longer fits.
  const hasProfile = context.site(site)?.profile ?? (await context.profileOf(frame));
  const target = await SEALERS[hasProfile ? 'message' : 'form'].find(context, args, changes.typedIn(tab.id));
  const sealed = await readSeal(state, context, { site, target });
  const { snapshotId, digest, payload } = sealed;

  const own = await frameById(context, target.frameId, target.documentId);
  const [{ active }, { loadedAt }] = await Promise.all([
    context.chromeTab.info(),
    own.call('documentFacts', {}),
    own.call('watchControl', { handle: target.handle, key: target.key, profile: await context.profileOf(own) }),
  ]);
  await ledger.update(({ seals }, at) => {
    const isExposed = target.kind === 'form' && (changes.lastElsewhere(site, tab.id)?.at ?? 0) >= loadedAt;
    const flags = { visited: active || undefined, changedElsewhere: isExposed || undefined };
    seals.set(snapshotId, { ...sealed, at, unwatched: true, ...flags });
  });
  if (!bridge.connection) throw new PosternError('browser_disconnected', 'The link to the bridge was lost.');
  await bridge.connection.remote.request('sealed', factsOf(sealed));
  const shown = args.abridge ? abridge(payload, changes.writtenIn(tab.id)) : payload;
  const isCut = args.abridge && JSON.stringify(shown) !== JSON.stringify(payload);
  return { head: { tab: tab.id, snapshot_id: snapshotId, digest, payload: shown, ...(isCut && { abridged: true }) } };
}
