import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Args } from '../../actions/catalog.ts';
import { failureOf } from '../../actions/errors.ts';
import { LIMITS } from '../../actions/limits.ts';
import type { Payload } from '../../actions/payload.ts';
import type { Reply } from '../../actions/reply.ts';
import type { Receipt } from '../../actions/tools/sending.ts';
import type { Settlement, sendsFromAgent, sendsFromBrowser } from '../../actions/wire/sends.ts';
import { permit } from '../../authz/decide.ts';
import { SendStore, type StoredSend } from '../../receipts/sends.ts';
import type { Plugin, ToolContext } from '../plugin.ts';
import type { Services } from '../services.ts';
import { refuseCrowding, refuseDuplicate, repeatedSend, requestedSeal } from './admission.ts';
import { Lifecycle, UNHEARD } from './lifecycle.ts';
import { Orphans } from './orphans.ts';
import { receiptOf, replyFor } from './receipt.ts';

/** How often a waiting call says that it is still waiting. */
const PROGRESS_MS = 5000;
const PAYLOAD_MS = 2000;
const WORDS_KEPT = 200;

/** What the send is waiting for, if waiting can still change the answer without the owner's help. */
function awaited({ state, reason }: StoredSend): string | undefined {
  if (state === 'pending') return 'Waiting for the owner to press "Approve and send".';
  if (state === 'dispatched') return 'Approved. Waiting for the site to confirm.';
  if (reason === 'request_open') return 'Waiting for the site to answer.';
  const isUnheard = reason === UNHEARD.link || reason === UNHEARD.restart;
  return isUnheard ? 'Waiting for the browser to reconnect and say what happened.' : undefined;
}

export function createSends(
  services: Services,
): Plugin<typeof sendsFromAgent, typeof sendsFromBrowser, 'send' | 'receipts'> {
  const store = new SendStore(services.database);
  const lifecycle = new Lifecycle(store, services);
  const orphans = new Orphans(store, services);
  /** By send, what the page said of it. It is never written to disk here. */
  const words = new Map<string, string | undefined>();

  const followed = (first: StoredSend): Receipt => receiptOf(first, store.lastOf(first));

  function settled(id: string, settlement: Settlement): void {
    if (!lifecycle.settled(id, settlement)) return;
    words.set(id, settlement.appeared);
    if (words.size > WORDS_KEPT) words.delete(words.keys().next().value as string);
    orphans.offer();
  }

  /** Makes sure that the request is a send, which an identical request may have made already. */
  async function admit({ agent, signal }: ToolContext, args: Args<'send'>): Promise<void> {
    lifecycle.catchUp();
    if (repeatedSend(store, args)) return;
    const seal = requestedSeal(store, args);
    refuseDuplicate(store, seal, agent);
    const browser = await services.awaitBrowser(seal.browser);

    // Others ran during the wait. From here to the insert, nothing else does.
    if (repeatedSend(store, args)) return;
    refuseDuplicate(store, seal, agent);
    const sendWaiting = store.unsettled().some(({ state, tab }) => state === 'pending' && tab === seal.tab);
    const { policy } = browser.state;
    const decision = permit(policy, { effect: 'send', agent, origin: seal.site, sendWaiting }, Date.now());
    refuseCrowding(store, agent);
    const request = { ...seal, agent, id: randomUUID(), key: args.idempotency_key, requestedAt: Date.now() };
    store.add(request);
    lifecycle.journal(request, { decision: `ask: ${decision.reason}`, outcome: 'pending' });
    // By the time that the agent hears `pending`, the card should be there. A stalled link must not hold the call.
    await Promise.race([lifecycle.offer(browser), lifecycle.changed(request.id, PROGRESS_MS, signal)]);
  }

  /** The owner's version, once it has gone or may have. A browser that is away or slow leaves the receipt without it. */
  async function editedPayload(first: StoredSend, { edits, state, browser }: StoredSend): Promise<Payload | undefined> {
    if (edits === null || (state !== 'sent' && state !== 'unknown')) return undefined;
    const { remote } = services.browsers().find(({ id }) => id === browser) ?? {};
    const asking = remote?.request('editedPayload', { id: first.id, requestedAt: first.requestedAt });
    const answer = await Promise.race([asking?.catch(() => undefined), sleep(PAYLOAD_MS, undefined, { ref: false })]);
    return answer?.payload;
  }

  /** Returns once `look` finds no send that is awaited, or `waitMs` after `started`. */
  async function waitOut(
    context: ToolContext,
    started: number,
    waitMs: number,
    look: () => StoredSend[],
  ): Promise<void> {
    const { signal, deadline, progress } = context;
    const until = Math.min(deadline, started + waitMs);
    for (;;) {
      const current = look()
        .map((first) => store.lastOf(first))
        .find(awaited);
      const message = current && awaited(current);
      const left = until - performance.now();
      if (!message || left <= 0 || signal.aborted) return;
      progress({ message, done: Math.round(performance.now() - started), total: Math.round(until - started) });
      await lifecycle.changed(current.id, Math.min(left, PROGRESS_MS), signal);
    }
  }

  async function send(context: ToolContext, args: Args<'send'>): Promise<Reply> {
    const { agent } = context;
    const started = performance.now();
    await admit(context, args).catch((refusal: unknown) => {
      const outcome = failureOf(refusal, 'bridge_unavailable').error;
      services.journal({ action: 'send', agent, decision: `deny: ${outcome}`, outcome });
      throw refusal;
    });
    const stored = (): StoredSend => store.byKey(args.idempotency_key) as StoredSend;
    await waitOut(context, started, args.wait_ms ?? LIMITS.callMs, () => [stored()]);
    const first = stored();
    const current = store.lastOf(first);
    const payload = first.agent === agent ? await editedPayload(first, current) : undefined;
    return replyFor(first, current, { words: words.get(current.id), payload });
  }

  async function receipts(context: ToolContext, { idempotency_key: key, wait_ms }: Args<'receipts'>): Promise<Reply> {
    const { agent } = context;
    function look(): StoredSend[] {
      lifecycle.catchUp();
      const found = key === undefined ? store.list(LIMITS.listedReceipts, agent) : [store.byKey(key) ?? []].flat();
      return found.filter((send) => send.agent === agent);
    }
    if (wait_ms) await waitOut(context, performance.now(), wait_ms, look);
    const found = look();
    const waiting = wait_ms && found.map((first) => awaited(store.lastOf(first))).find(Boolean);
    return { head: { receipts: found.map(followed), ...(waiting && { next: `${waiting} Repeat this same call.` }) } };
  }

  return {
    tools: { send, receipts },
    fromAgent: () => ({
      receipts({ limit, agent }) {
        lifecycle.catchUp();
        return store.list(limit, agent).map(followed);
      },
    }),
    fromBrowser: (browser) => ({
      sealed: (facts) => store.addSeal({ ...facts, browser: browser.id }, Date.now()),
      sendEdited({ id, seal }) {
        lifecycle.edited(browser, id, seal);
        return lifecycle.offer(browser);
      },
      sendApproved: ({ id, digest }) => lifecycle.approved(browser, id, digest),
      sendSettled: ({ id, settlement }) => settled(id, settlement),
    }),
    browserConnected(browser) {
      lifecycle.refresh(browser);
      orphans.watch(browser);
    },
    browserUnpaired: (id) => lifecycle.unpaired(id),
    drain: () => lifecycle.drain(),
  };
}
