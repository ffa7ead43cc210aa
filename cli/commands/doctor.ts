import type { Command } from 'commander';
import type { Finding } from '../../bridge/client/diagnose.ts';
import { CommandError } from '../command-error.ts';
import { examples } from '../help.ts';
import { print, printJson, type ReportOptions } from '../output.ts';
import { printableLine } from '../text.ts';

const NAME_WIDTH = 14;

async function doctor({ json }: ReportOptions): Promise<void> {
  const { examine } = await import('../doctor/examine.ts');
  const checks: Finding[] = [];
  for await (const finding of examine()) {
    checks.push(finding);
    const { ok, name, detail } = finding;
    if (!json) print(ok ? `✓ ${name.padEnd(NAME_WIDTH)}${printableLine(detail)}` : `✗ ${name}`);
    if (!ok) break;
  }
  const failed = checks.find(({ ok }) => !ok);
  if (json) printJson({ ok: !failed, checks });
  if (failed) throw new CommandError(failed.detail, failed.fix ?? 'See docs/troubleshooting.md.');
  if (!json) print('\nEvery link works.');
}

export function defineDoctor(command: Command): void {
  command
    .description('Check each link from Node to your assistant, and name the first broken one with its fix')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('postern doctor'))
    .action(doctor);
}
