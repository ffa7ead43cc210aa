import { actionOf } from '../../shared/send-words.ts';
import type { Card } from '../../shared/view.ts';
import { oneLine } from './reveal.ts';
import { counted } from './words.ts';

/** Who wants what. `who` is an agent's own choice of name, so it is kept apart from Postern's words. */
export function headlineOf(card: Card): { who: string; what: string } {
  if (card.kind === 'sites') {
    const agents = [...new Set(card.sites.flatMap((site) => site.agents))];
    const sites = counted(card.sites.length, 'new site');
    if (agents.length === 1) return { who: oneLine(agents.join()), what: `wants to open ${sites}` };
    return { who: counted(agents.length, 'agent'), what: `want to open ${sites}` };
  }
  if (card.kind === 'banner') return { who: 'Postern', what: `has let go of ${counted(card.tabs.length, 'tab')}` };
  if (card.kind === 'copilot') return { who: 'The copilot', what: card.isQuestion ? 'has a question' : 'has finished' };
  const who = oneLine(card.agent);
  switch (card.kind) {
    case 'send':
      return { who, what: `wants to ${actionOf(card.payload)}` };
    case 'unsettled':
      return { who, what: `tried to ${actionOf(card.payload)}. Did it go out?` };
    case 'orphan':
      return { who, what: 'tried to send something. Did it go out?' };
    case 'action':
      return { who, what: `wants to ${oneLine(card.summary)}` };
    case 'file':
      return { who, what: 'asks you for a file' };
    case 'handoff':
      return { who, what: 'needs you to step in' };
  }
}
