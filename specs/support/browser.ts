import { createHash, X509Certificate } from 'node:crypto';
import type { Browser } from '../../cli/browser/browser.ts';
import { type LaunchOptions, LOOPBACK_ONLY, launchBrowser } from '../../cli/browser/launch.ts';
import { workerOf } from './chrome-ui.ts';
import { defer, temporaryFolder } from './cleanup.ts';
import { displayEnv } from './display.ts';
import { Owner } from './owner.ts';

/** Chromium preloads its address bar's pop-ups as pages, which doubles the cost of starting it. */
const NO_PRELOADS =
  '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI';

export interface StandInHosts {
  /** Host names to serve from loopback ports. No other name resolves, `localhost` apart. */
  hosts?: Record<string, number>;
  /** The PEM certificate that those hosts present. */
  certificate?: string;
}

export function standInArgs({ hosts = {}, certificate }: StandInHosts): string[] {
  const rules = [...Object.entries(hosts).map(([host, port]) => `MAP ${host} 127.0.0.1:${port}`), LOOPBACK_ONLY];
  const args = [`--host-resolver-rules=${rules.join(', ')}`];
  if (!certificate) return args;
  const key = new X509Certificate(certificate).publicKey.export({ type: 'spki', format: 'der' });
  return [...args, `--ignore-certificate-errors-spki-list=${createHash('sha256').update(key).digest('base64')}`];
}

export interface BrowserOptions extends StandInHosts, Pick<LaunchOptions, 'headed' | 'args'> {
  /** Folders of other unpacked extensions. */
  extensions?: string[];
  /** Needed for `restart`. It loads the extension in a way that branded Chrome lacks. */
  restartable?: boolean;
}

/** One browser profile. `restart` replaces `browser` and `owner`, so read them afresh after it. */
export interface TestBrowser {
  browser: Browser;
  owner: Owner;
  /** Holds the `DISPLAY` of a headed browser, for `xdotool`. */
  env: NodeJS.ProcessEnv;
  /** Closes the browser unless it has died, and starts it again on the same profile. */
  restart(): Promise<void>;
}

/** `HEADED=1` makes every browser headed. */
export async function startBrowser(extension: string, options: BrowserOptions = {}): Promise<TestBrowser> {
  const { restartable, extensions = [], headed = Boolean(process.env.HEADED), ...rest } = options;
  const env = headed ? await displayEnv() : {};
  const profile = temporaryFolder('profile');
  const launch = async (): Promise<Pick<TestBrowser, 'browser' | 'owner'>> => {
    const browser = await launchBrowser({
      args: [NO_PRELOADS, ...standInArgs(rest), ...(rest.args ?? [])],
      headed,
      profile,
      env,
      extensions: [extension, ...extensions],
      load: restartable ? 'flag' : 'pipe',
    });
    return { browser, owner: new Owner(browser) };
  };
  const running: TestBrowser = {
    ...(await launch()),
    env,
    async restart() {
      if (!restartable) throw new Error('Start this browser with `restartable: true`.');
      await running.browser.close();
      Object.assign(running, await launch());
    },
  };
  defer(() => running.browser.close());
  return running;
}

/** Stops the extension's service worker, as Chrome does when it is idle. Any event starts it again. */
export async function stopWorker(browser: Browser): Promise<void> {
  const worker = await workerOf(browser);
  await worker.detach();
  await browser.send('Target.closeTarget', { targetId: worker.targetId });
}

/** Runs a script in the tab at this address, as the site itself might. */
export async function inTab({ browser }: { browser: Browser }, url: string, script: string): Promise<unknown> {
  const page = await browser.find((target) => target.url === url, url);
  return page.eval(`() => { ${script} }`).finally(() => page.detach());
}
