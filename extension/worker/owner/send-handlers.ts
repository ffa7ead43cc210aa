// What the owner's clicks on a send do. Nothing else approves one.
import { PosternError } from '../../../actions/errors.ts';
import type { UiRequests } from '../../../actions/ui.ts';
import type { Handlers } from '../../../actions/wire/method.ts';
import { answerSend, ownersVerdict, settleByOwner } from '../../../authz/send.ts';
import { takeEdit } from '../send/take-edit.ts';
import type { State } from '../state/state.ts';

function ended(): PosternError {
  return new PosternError('invalid_request', 'This request has already ended.', { next: 'Nothing was changed.' });
}

export function sendHandlers(state: State): Pick<Handlers<UiRequests>, 'answerSend' | 'takeEdit' | 'settleSend'> {
  const { ledger, bridge } = state;
  return {
    async answerSend(answer) {
      if (!(await ledger.update((draft, now) => answerSend(draft, answer, now)))) throw ended();
    },
    takeEdit: ({ id }) => takeEdit(state, id),
    async settleSend({ id, sent }) {
      if (await ledger.update((draft, now) => settleByOwner(draft, id, sent, now))) return;
      if (!bridge.connection || !bridge.orphans.some((orphan) => orphan.id === id)) throw ended();
      await bridge.connection.remote.request('sendSettled', { id, settlement: ownersVerdict(sent) });
    },
  };
}
