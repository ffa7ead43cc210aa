import type { Command } from 'commander';
import { findBrowser, hasDisplay, isBrandedChrome } from '../browser/find.ts';
import { CommandError } from '../command-error.ts';
import { examples } from '../help.ts';
import { print } from '../output.ts';
import { installExtension } from '../setup/extension-folder.ts';
import { lastingBrowser, lastingProfile, startLastingProfile } from '../setup/own-browser.ts';
import { loadUnpackedSteps, numbered, pairingSteps } from '../setup/steps.ts';
import { withBridge } from '../with-bridge.ts';

async function launch(): Promise<void> {
  if (!hasDisplay()) {
    throw new CommandError(
      'There is no display to open a browser on.',
      'Run this on a desktop, or see docs/remote.md.',
    );
  }
  const program = lastingBrowser() ?? findBrowser();
  const isBranded = isBrandedChrome(program);
  const extension = installExtension().folder;
  const profile = lastingProfile();
  const issued = await withBridge(async ({ remote }) => {
    const needsPairing = profile.isNew || (await remote.request('status', {})).browsers.length === 0;
    return needsPairing ? remote.request('proof', {}) : undefined;
  });
  await startLastingProfile(program, isBranded ? undefined : extension, issued ? [issued.page] : []);
  print(`Started the browser on its own profile, in ${profile.folder}\n`);
  if (!issued) return print('If the popup does not say "Connected", run `postern pair`.');
  if (isBranded) print('Google Chrome loads an unpacked extension only by hand. That is needed once.');
  print(numbered([...(isBranded ? loadUnpackedSteps(extension) : []), ...pairingSteps(issued)]));
}

export function defineLaunch(command: Command): void {
  command
    .description('Start a browser on a lasting profile of its own, with the extension, and open the pairing page')
    .addHelpText('after', examples('postern launch', 'POSTERN_BROWSER=/usr/bin/chromium postern launch'))
    .action(launch);
}
