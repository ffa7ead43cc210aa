// Only `--load-extension` keeps an extension across a restart, and Google's own Chrome ignores it.
import { test as anywhere, expect } from 'vitest';
import { findBrowser, isBrandedChrome } from '../../cli/browser/find.ts';

const canRestart = !isBrandedChrome(findBrowser());

/** For a file whose browser is `restartable`. Under Google Chrome its tests are skipped. */
export const test = anywhere.skipIf(!canRestart);

if (!canRestart) {
  process.stderr.write(
    `Skipped under Google Chrome, which ignores --load-extension: ${expect.getState().testPath}\n` +
      '  Set POSTERN_BROWSER to Chromium or Chrome for Testing to run it.\n',
  );
}
