import type { Command } from 'commander';
import { examples } from '../help.ts';
import { type HistoryOptions, withHistoryOptions } from '../history.ts';
import { printRows } from '../output.ts';
import { formatTime, shortId } from '../text.ts';
import { withBridge } from '../with-bridge.ts';

export function registerJournal(program: Command): void {
  withHistoryOptions(program.command('journal'))
    .description('List decisions and outcomes, newest first. No secret or typed value is among them')
    .addHelpText('after', examples('postern journal --agent shell --limit 20'))
    .action(async ({ limit, agent, json }: HistoryOptions) => {
      printRows(
        await withBridge(({ remote }) => remote.request('journal', { limit, agent })),
        {
          TIME: ({ at }) => formatTime(at),
          AGENT: ({ agent }) => agent ?? '(owner)',
          BROWSER: ({ browser }) => browser,
          SITE: ({ site }) => site,
          ACTION: ({ action }) => action,
          DECISION: ({ decision }) => decision,
          OUTCOME: ({ outcome }) => outcome,
          GRANT: ({ grant }) => grant && shortId(grant),
        },
        'The journal has no such entries.',
        { json },
      );
    });
}
