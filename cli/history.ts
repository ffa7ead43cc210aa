import type { Command } from 'commander';
import { parseCount, parseName } from './help.ts';
import type { ReportOptions } from './output.ts';

export interface HistoryOptions extends ReportOptions {
  limit: number;
  agent?: string;
}

/** The options that `receipts` and `journal` share. */
export function withHistoryOptions(command: Command): Command {
  return command
    .option('--agent <name>', "only this agent's", parseName)
    .option('-n, --limit <count>', 'how many of the latest', parseCount, 50)
    .option('--json', 'print JSON');
}
