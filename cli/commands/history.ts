// `receipts` and `journal`.
import type { Command } from 'commander';
import { examples, parseCount, parseName } from '../help.ts';
import type { ReportOptions } from '../output.ts';
import { printRows } from '../output.ts';
import { formatTime, shortId } from '../text.ts';
import { withBridge } from '../with-bridge.ts';

interface HistoryOptions extends ReportOptions {
  limit: number;
  agent?: string;
}

function withHistoryOptions(command: Command): Command {
  return command
    .option('--agent <name>', "only this agent's", parseName)
    .option('-n, --limit <count>', 'how many of the latest', parseCount, 50)
    .option('--json', 'print JSON');
}

export function defineReceipts(command: Command): void {
  withHistoryOptions(command)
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

export function defineJournal(command: Command): void {
  withHistoryOptions(command)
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
