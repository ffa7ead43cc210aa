// Tells the bridge of each approval and outcome that it lacks, after every update of the ledger.
import { messageOf } from '../../../actions/errors.ts';
import type { Send } from '../../../actions/ledger.ts';
import { markReported, takeBackApproval } from '../../../authz/send.ts';
import type { Connection } from '../state/bridge.ts';
import type { State } from '../state/state.ts';

function newsOf({ stage }: Send): object {
  return stage.name === 'settled' ? stage.settlement : stage;
}

export class SendReporter {
  /** For each connection, the approvals and settlements that it has been told of, so that each is told once. */
  readonly #told = new WeakMap<Connection, WeakMap<object, Promise<void>>>();

  constructor(private readonly state: Pick<State, 'bridge' | 'ledger'>) {
    state.ledger.updated.on(() => void this.report());
  }

  /** What fails is told again next time. Never rejects. */
  async report(): Promise<void> {
    const { connection } = this.state.bridge;
    if (!connection) return;
    const told = this.#told.get(connection) ?? new WeakMap();
    this.#told.set(connection, told);
    // The bridge does not store the page's words, so each connection is told of the sends in doubt.
    const news = [...this.state.ledger.current.sends.values()].filter(
      ({ stage }) =>
        stage.name === 'approved' ||
        (stage.name === 'settled' && (!stage.reported || stage.settlement.outcome === 'unknown')),
    );
    for (const send of news.filter((each) => !told.has(newsOf(each)))) {
      const answered = this.#tell(connection, send).catch(() => void told.delete(newsOf(send)));
      told.set(newsOf(send), answered);
    }
    await Promise.all(news.map((send) => told.get(newsOf(send))));
  }

  async #tell({ remote, closed }: Connection, { id, digest, stage }: Send): Promise<void> {
    const { ledger } = this.state;
    if (stage.name === 'settled') {
      await remote.request('sendSettled', { id, settlement: stage.settlement });
      void ledger.update((draft) => markReported(draft, id, stage.settlement));
      return;
    }
    await remote.request('sendApproved', { id, digest }).catch((refusal: unknown) => {
      // After a lost link the approval stands, for the few seconds that it has left.
      if (closed.aborted) return;
      return ledger.update((draft) => takeBackApproval(draft, id, `Nothing was sent. ${messageOf(refusal)}`));
    });
  }
}
