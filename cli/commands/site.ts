import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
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
  const fix = 'Press "Teach this site" in the popup, or see docs/add-a-site.md.';
  if (verdict === 'no_profile') return new CommandError('No profile recognises this page.', fix);
  return verdict === 'broken' ? new CommandError("The site's profile does not fit this page.", fix) : undefined;
}

interface CheckOptions extends ReportOptions {
  browser?: string;
  capture?: string | true;
}

/** What follows `--capture` is its file, unless it can only be the site. */
function isSite(text: string | true | undefined): text is string {
  return (
    typeof text === 'string' &&
    (text.includes('://') || /^[^/\\]+(\.[a-z]{2,}|:\d+)$/i.test(text.replace(/\.(html?|txt|json)$/i, '/')))
  );
}

function writeCapture(page: string | undefined, file: string): string {
  if (page === undefined)
    throw new CommandError(
      'There is no composer to capture.',
      'Start a message on the site, leave it open, and run this again.',
    );
  const path = resolve(file);
  try {
    writeFileSync(path, page, { flag: 'wx' });
  } catch (thrown) {
    const exists = (thrown as NodeJS.ErrnoException).code === 'EEXIST';
    throw new CommandError(
      `${path} ${exists ? 'exists already' : 'cannot be written'}.`,
      'Name another file after --capture.',
    );
  }
  return path;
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
    .option(
      '--capture [file]',
      "write the open composer's structure for a bug report, with all text, addresses and IDs replaced",
    )
    .option('--json', 'print JSON')
    .addHelpText(
      'after',
      examples('postern site check', 'postern site check app.slack.com --json', 'postern site check --capture'),
    )
    .action(async (site: string | undefined, { browser, json, capture }: CheckOptions) => {
      const given = !site && isSite(capture) ? capture : undefined;
      const origin = given ? parseSite(given) : site;
      const check = { origin, browser, ...(capture && { capture: true as const }) };
      const { capture: page, ...report } = await withBridge(({ remote }) => remote.request('siteCheck', check));
      const file = typeof capture === 'string' && !given ? capture : `postern-capture-${Date.now()}.html`;
      const written = capture && writeCapture(page, file);
      if (json) printJson({ ...report, capture: written });
      else print(written ? `${report.text}\n\nWrote ${written}. Look through it before you share it.` : report.text);
      const failure = failureOf(report);
      if (failure) throw failure;
    });
}
