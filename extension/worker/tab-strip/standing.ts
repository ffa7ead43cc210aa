// How a tab's work stands, for its group's title and the popup.
import type { Standing } from '../../shared/view.ts';
import type { HeldTab } from '../state/held-tabs.ts';
import type { State } from '../state/state.ts';

export function standingOf({ requests, ledger }: State, tab: HeldTab): Standing | undefined {
  const stages = [...ledger.current.sends.values()].filter((send) => send.tab === tab.id).map(({ stage }) => stage);
  const isAsking = requests.cards().some((card) => 'tab' in card && card.tab === tab.id);
  if (isAsking || stages.some(({ name }) => name === 'waiting')) return 'waiting';
  if (tab.activity === 'running' || stages.some(({ name }) => name !== 'settled')) return 'running';
  if (stages.some((stage) => stage.name === 'settled' && stage.settlement.outcome === 'unknown')) return 'unconfirmed';
  return tab.hasUnsent ? 'not sent' : tab.activity;
}

/** Looking at the page afterwards does not make a send that did not go "done". */
export function followUnsent({ outbox, tabs, inputGiven }: State): void {
  function note(id: string, hasUnsent: boolean): void {
    const tab = tabs.get(id);
    if (tab) tab.hasUnsent = hasUnsent;
  }
  outbox.added.on(({ tab }) => note(tab, false));
  outbox.ended.on(({ tab, result }) => note(tab, result?.outcome === 'not_sent' && result.reason !== 'withdrawn'));
  inputGiven.on(({ tab, effect }) => effect !== 'move' && note(tab, false));
}
