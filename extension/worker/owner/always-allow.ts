// "Always allow this control", and taking that back.
import { PosternError } from '../../../actions/errors.ts';
import type { UiRequests } from '../../../actions/ui.ts';
import type { Handlers } from '../../../actions/wire/method.ts';
import { controlId } from '../state/remembered-controls.ts';
import type { State } from '../state/state.ts';

type ControlRequest = 'alwaysAllow' | 'listControls' | 'forgetControl';

export function controlHandlers(state: State): Handlers<Pick<UiRequests, ControlRequest>> {
  const { policy, requests, bridge, viewChanged } = state;
  const { remembered } = state.profiles;
  remembered.changed.on(() => viewChanged.emit());
  policy.changed.on(() => void remembered.forget(({ origin }) => !policy.siteAt(origin)?.profile));
  return {
    async alwaysAllow({ id }) {
      const request = requests.unanswered(id);
      const { card } = request;
      const control = card.kind === 'action' && card.always && { ...card.always, origin: card.origin };
      if (!control || !remembered.trials.get(controlId(control.origin, control.key))) {
        throw new PosternError(
          'invalid_request',
          'The site has since written after this control, so it can only be allowed once.',
        );
      }
      const { origin, key, label } = control;
      bridge.record({ agent: card.agent, site: origin, action: 'action_request', decision: 'allow: always' });
      // The memory alone carries this answer, so the click that waits has its writes stopped too.
      const stored = remembered.add({ id: controlId(origin, key), origin, label });
      requests.drop(request);
      await stored;
    },
    listControls: () => [...remembered.all],
    forgetControl({ id }) {
      const site = remembered.all.find((control) => control.id === id)?.origin;
      bridge.record({ action: 'forget_control', site, decision: 'deny: owner' });
      return remembered.forget((control) => control.id === id);
    },
  };
}
