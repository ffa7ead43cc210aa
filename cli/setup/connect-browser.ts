import { confirm, log, select, spinner } from '@clack/prompts';
import type { Status } from '../../actions/wire/agent.ts';
import type { BridgeClient } from '../../bridge/client/client.ts';
import { findBrowser, hasDisplay, installedBrowsers, isBrandedChrome } from '../browser/find.ts';
import { explain } from '../output.ts';
import { printableLine } from '../text.ts';
import { connectedBrowsers, waitForBrowser } from '../with-bridge.ts';
import { answerOf } from './ask.ts';
import { lastingBrowser, startLastingProfile, startOwnBrowser } from './own-browser.ts';
import { loadUnpackedSteps, numbered, pairingSteps } from './steps.ts';

type Choice = 'everyday' | 'separate' | 'later';

function chooseBrowser({ browsers }: Status): Promise<Choice> {
  const later = { value: 'later', label: 'None for now' } as const;
  const options = [
    { value: 'everyday', label: 'My everyday browser', hint: 'with the sites you are signed in to' },
    ...(hasDisplay()
      ? [{ value: 'separate', label: 'A separate profile', hint: '`postern launch` opens it' } as const]
      : []),
  ] as const;
  return answerOf(
    browsers.length > 0
      ? select<Choice>({
          message: 'A browser is paired but not connected. Pair another?',
          options: [later, ...options],
        })
      : select<Choice>({ message: 'Which browser should your assistant work in?', options: [...options, later] }),
  );
}

/** Asks only where there is a choice. */
async function chooseProgram(): Promise<string> {
  const found = process.env.POSTERN_BROWSER ? [] : installedBrowsers();
  if (found.length < 2) return findBrowser();
  const options = found.map(({ name, program }) => ({ value: program, label: name }));
  return answerOf(select({ message: 'Which one?', options }));
}

async function walkThroughLoading(extension: string): Promise<boolean> {
  log.step(`Load the extension:\n${numbered(loadUnpackedSteps(extension))}`);
  return answerOf(confirm({ message: 'Is Postern on that page now?', inactive: 'No, pair later' }));
}

async function pair(bridge: BridgeClient, open: (page: string) => Promise<void>): Promise<boolean> {
  const issued = await bridge.remote.request('proof', {});
  if (hasDisplay()) await open(issued.page).catch((error) => log.warn(explain(error).message));
  log.step(`Pair it:\n${numbered(pairingSteps(issued))}`);
  const waiting = spinner();
  waiting.start('Waiting for "Connected"');
  const [browser] = await waitForBrowser(bridge, Date.parse(issued.expires_at) - Date.now());
  if (browser) waiting.stop(`Connected: ${printableLine(browser.name)}`);
  else waiting.error('No browser connected in time.');
  return Boolean(browser);
}

async function guide(bridge: BridgeClient, status: Status, extension: string): Promise<boolean> {
  const choice = await chooseBrowser(status);
  if (choice === 'later') return false;
  if (choice === 'everyday') {
    // With no browser that Postern knows, the owner can still open the page by hand.
    const program = hasDisplay() && installedBrowsers().length > 1 ? await chooseProgram() : undefined;
    const open = async (page: string): Promise<void> => startOwnBrowser(program ?? findBrowser(), [page]);
    return (await walkThroughLoading(extension)) && pair(bridge, open);
  }
  const program = lastingBrowser() ?? (await chooseProgram());
  if (!isBrandedChrome(program)) return pair(bridge, (page) => startLastingProfile(program, extension, [page]));
  await startLastingProfile(program, undefined, []);
  return (
    (await walkThroughLoading(extension)) && pair(bridge, (page) => startLastingProfile(program, undefined, [page]))
  );
}

/** Gets a browser connected, or with `yes` only says how. Returns whether one is paired by the end. */
export async function connectBrowser(bridge: BridgeClient, extension: string, yes: boolean): Promise<boolean> {
  const status = await bridge.remote.request('status', {});
  const connected = connectedBrowsers(status).map(({ name }) => name);
  if (connected.length > 0) log.success(`Connected: ${printableLine(connected.join(', '))}`);
  else if (!yes) return (await guide(bridge, status, extension)) || status.browsers.length > 0;
  else if (status.browsers.length > 0) log.info('A browser is paired, and connects by itself when it is open.');
  else log.step(`Load the extension:\n${numbered([...loadUnpackedSteps(extension), 'Run `postern pair`.'])}`);
  return status.browsers.length > 0;
}
