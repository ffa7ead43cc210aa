// "It only looks things up", and taking that back.
import { PosternError } from '../../../actions/errors.ts';
import type { UiRequests } from '../../../actions/ui.ts';
import type { Handlers } from '../../../actions/wire/method.ts';
import type { State } from '../state/state.ts';

export function lookUpHandlers(state: State): Handlers<Pick<UiRequests, 'markLookUp' | 'forgetLookUp'>> {
  const { policy, requests, bridge, guards } = state;
  const { lookUps, offered } = guards;
  policy.changed.on(() => void lookUps.forget(({ origin }) => !policy.siteAt(origin)));
  return {
    markLookUp({ id }) {
      const lookUp = offered.get(id) ?? guards.listed.get(id);
      if (!lookUp) throw new PosternError('invalid_request', 'That request is no longer listed.');
      bridge.record({ action: 'mark_look_up', site: lookUp.origin, decision: 'allow: owner' });
      const stored = lookUps.add(lookUp);
      // The call that waits is judged again without this channel.
      requests.dropAll((card) => card.kind === 'action' && card.channels?.some((each) => each.id === id) === true);
      return stored;
    },
    forgetLookUp({ id }) {
      const site = lookUps.all.find((lookUp) => lookUp.id === id)?.origin;
      bridge.record({ action: 'forget_look_up', site, decision: 'deny: owner' });
      return lookUps.forget((lookUp) => lookUp.id === id);
    },
  };
}
