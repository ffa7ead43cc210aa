import type { Command } from 'commander';
import { examples } from '../help.ts';
import { type HistoryOptions, withHistoryOptions } from '../history.ts';
import { printRows } from '../output.ts';
import { formatTime } from '../text.ts';
import { withBridge } from '../with-bridge.ts';

export function registerReceipts(program: Command): void {
  withHistoryOptions(program.command('receipts'))
    .description('List sends and their outcomes, newest first')
    .addHelpText('after', examples('postern receipts --limit 10'))
    .action(async ({ limit, agent, json }: HistoryOptions) => {
      printRows(
        await withBridge(({ remote }) => remote.request('receipts', { limit, agent })),
        {
          TIME: ({ requested_at }) => formatTime(requested_at),
          OUTCOME: ({ outcome, reason }) => (reason ? `${outcome} (${reason})` : outcome),
          AGENT: ({ agent }) => agent,
          SITE: ({ site }) => site,
          KEY: ({ idempotency_key }) => idempotency_key,
          SUMMARY: ({ summary }) => summary,
        },
        'There are no receipts.',
        { json },
      );
    });
}
