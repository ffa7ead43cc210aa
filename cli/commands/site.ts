import { type Command, InvalidArgumentError } from 'commander';
import type { SiteReport } from '../../actions/wire/site-check.ts';
import { CommandError } from '../command-error.ts';
import { examples, parseName } from '../help.ts';
import { print, printJson, type ReportOptions } from '../output.ts';
import { withBridge } from '../with-bridge.ts';

/** Takes a whole address, or a bare host as people type one. */
function parseSite(text: string): string {
  const typed = text.trim();
  const scheme = /^(localhost|127\.0\.0\.1|\[::1\])\b/i.test(typed) ? 'http' : 'https';
  const address = typed.includes('://') ? typed : `${scheme}://${typed}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url?.protocol.startsWith('http')) throw new InvalidArgumentError('Give an address such as mail.google.com.');
  return url.origin;
}

function failureOf({ verdict }: SiteReport): CommandError | undefined {
  const fix = 'See docs/add-a-site.md for how to write or mend one.';
  if (verdict === 'no_profile') return new CommandError('No profile recognises this page.', fix);
  return verdict === 'broken' ? new CommandError("The site's profile does not fit this page.", fix) : undefined;
}

export function defineSite(command: Command): void {
  command
    .description('Work with site profiles')
    .addHelpText('after', examples('postern site check'))
    .command('check')
    .description(
      'Say, hook by hook, whether a profile fits an open tab. Changes nothing and prints no personal content',
    )
    .argument('[site]', "the site's address; without it, the allowed tab that you looked at last", parseSite)
    .option('--browser <name>', 'which browser, if several are connected', parseName)
    .option('--json', 'print JSON')
    .addHelpText('after', examples('postern site check', 'postern site check app.slack.com --json'))
    .action(async (origin: string | undefined, { browser, json }: ReportOptions & { browser?: string }) => {
      const report = await withBridge(({ remote }) => remote.request('siteCheck', { origin, browser }));
      if (json) printJson(report);
      else print(report.text);
      const failure = failureOf(report);
      if (failure) throw failure;
    });
}
