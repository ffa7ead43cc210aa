import { messageOf } from '../../../actions/errors.ts';
import { type Connection, currentConnection } from '../link/link.ts';
import { heldTab } from '../tabs/held.ts';
import { changeLedger, type Ledger, ledger, type Send, type Stage } from './ledger.ts';
import { markReported, sweep, takeBackApproval } from './rules.ts';

/** For each connection, the stages that it has been told of, so that each is told once. */
const told = new WeakMap<Connection, WeakMap<Stage, Promise<void>>>();

async function tell({ remote, closed }: Connection, { id, digest, stage }: Send): Promise<void> {
  if (stage.name === 'settled') {
    await remote.request('sendSettled', { id, settlement: stage.settlement });
    void changeLedger((draft) => markReported(draft, id, stage.settlement));
    return;
  }
  await remote.request('sendApproved', { id, digest }).catch((refusal: unknown) => {
    // After a lost link the approval stands, for the few seconds that it has left.
    if (closed.aborted) return;
    return changeLedger((draft) => takeBackApproval(draft, id, `Nothing was sent. ${messageOf(refusal)}`));
  });
}

/** Tells the bridge of each approval and outcome that it lacks. What fails is told again next time. Never throws. */
export async function report(): Promise<void> {
  const connection = currentConnection();
  if (!connection) return;
  const telling = told.get(connection) ?? new WeakMap();
  told.set(connection, telling);
  const news = [...ledger().sends.values()].filter(
    ({ stage }) => stage.name === 'approved' || (stage.name === 'settled' && !stage.reported),
  );
  for (const send of news) {
    if (telling.has(send.stage)) continue;
    const answered = tell(connection, send).catch(() => void telling.delete(send.stage));
    telling.set(send.stage, answered);
  }
  await Promise.all(news.map(({ stage }) => telling.get(stage)));
}

/** Changes the ledger as it stands at this moment, then starts to report what came of it. */
export async function update<Result>(edit: (draft: Ledger, now: number) => Result): Promise<Result> {
  const result = await changeLedger((draft) => {
    const moment = { now: Date.now(), isHeld: (tab: string) => heldTab(tab) !== undefined };
    sweep(draft, moment);
    const edited = edit(draft, moment.now);
    sweep(draft, moment);
    return edited;
  });
  void report();
  return result;
}
