import type { EventEmitter } from 'node:events';
import { EXTENSION_ID } from '../../actions/extension-id.ts';
import type { Cdp } from './cdp.ts';
import { Page } from './page.ts';
import { until } from './until.ts';

interface TargetInfo {
  targetId: string;
  type: string;
  url: string;
  title: string;
  attached: boolean;
}

export function extensionUrl(file: string): string {
  return `chrome-extension://${EXTENSION_ID}/${file}`;
}

/** A browser from `launchBrowser`. It attaches to nothing unasked, so focus, throttling and dialogs stay as they are. */
export class Browser {
  readonly events: EventEmitter;

  /** `close` ends the browser and removes a throwaway profile. It is safe to call twice. */
  constructor(
    private readonly cdp: Cdp,
    readonly pid: number,
    readonly profile: string,
    readonly exited: Promise<void>,
    readonly close: () => Promise<void>,
  ) {
    this.events = cdp.events;
  }

  send<Result = unknown>(method: string, params?: object): Promise<Result> {
    return this.cdp.send(method, params);
  }

  async targets(): Promise<TargetInfo[]> {
    return (await this.send<{ targetInfos: TargetInfo[] }>('Target.getTargets')).targetInfos;
  }

  async attach(targetId: string): Promise<Page> {
    const { sessionId } = await this.send<{ sessionId: string }>('Target.attachToTarget', { targetId, flatten: true });
    return new Page(this.cdp, targetId, sessionId);
  }

  /** Waits for a matching target, and attaches to it. One that is closing can still be listed, and is passed over. */
  find(matches: (target: TargetInfo) => boolean, what: string, withinMs?: number): Promise<Page> {
    const attachToMatch = async (): Promise<Page | undefined> => {
      const target = (await this.targets()).find(matches);
      return target && this.attach(target.targetId).catch(() => undefined);
    };
    return until(attachToMatch, what, withinMs);
  }

  /** Opens a tab in front, as the owner would, and waits for it to load. */
  async open(url: string): Promise<Page> {
    const page = await this.attach((await this.send<TargetInfo>('Target.createTarget', { url })).targetId);
    const hasLoaded =
      '(url) => (location.href !== "about:blank" || url === location.href) && document.readyState === "complete"';
    await until(() => page.eval(hasLoaded, url).catch(() => false), `${url} to load`);
    return page;
  }

  /** Stands in for "Allow" in Chrome's own prompt: a later request for this pattern is granted without one. */
  async preapprove(pattern: string): Promise<void> {
    const page = await this.open('chrome://extensions/');
    await page.eval('(id, pattern) => chrome.developerPrivate.addHostPermission(id, pattern)', EXTENSION_ID, pattern);
    await page.close();
  }
}
