import { PanelRight, Unplug } from 'lucide-preact';
import type { VNode } from 'preact';
import type { BannerCard, CopilotCard } from '../../shared/view.ts';
import { openCopilot, showTab } from '../common/chrome.ts';
import { Host, Name } from '../common/text.tsx';
import { counted } from '../common/words.ts';
import { request } from '../common/worker.ts';
import { type AnswerButton, CardFrame } from './card-frame.tsx';

function dismissal(id: string): AnswerButton {
  return { label: 'Dismiss', give: () => request('dismiss', { id }) };
}

export function BannerNotice({ card: { id, tabs, sends } }: { card: BannerCard }): VNode {
  const share = { label: 'Share again', isPrimary: true, give: () => request('shareAgain', {}), told: 'Shared again.' };
  return (
    <CardFrame icon={Unplug} where="because Chrome's debugging bar was closed" answers={[dismissal(id), share]}>
      <p>
        The × and Cancel on that bar take every tab back from the agents. The tabs are still open.{' '}
        {sends > 0 && (
          <strong>
            That cancelled {counted(sends, 'waiting send')}. Nothing was sent, and the agent must ask for each anew.
          </strong>
        )}
      </p>
      <ul>
        {tabs.map(({ chromeId, origin, owner }) => (
          <li key={chromeId}>
            <Host origin={origin} />{' '}
            <span class="muted">{owner === null ? 'for any agent' : <Name text={`for ${owner}`} />}</span>
          </li>
        ))}
      </ul>
    </CardFrame>
  );
}

export function CopilotNotice({ card: { id, chromeId, isQuestion } }: { card: CopilotCard }): VNode {
  const give = (): Promise<unknown> => Promise.all([openCopilot(chromeId), showTab(chromeId)]);
  return (
    <CardFrame
      icon={PanelRight}
      where="while its panel is closed"
      answers={[dismissal(id), { label: 'Open the panel', isPrimary: true, give }]}
    >
      <p>{isQuestion ? 'It waits for your answer in the panel.' : 'Its reply is in the panel.'}</p>
    </CardFrame>
  );
}
