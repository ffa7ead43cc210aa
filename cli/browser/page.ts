import type { Cdp } from './cdp.ts';

/** A function to run in the page, or its source. It sees only its arguments, which travel as JSON. */
type Script<Args extends unknown[], Result> = string | ((...args: Args) => Result | Promise<Result>);

interface Evaluation<Result> {
  result: { value: Result };
  exceptionDetails?: { text: string; exception?: { description?: string } };
}

/** A tab, a popup or a worker that the pipe is attached to. */
export class Page {
  readonly targetId: string;
  readonly sessionId: string;
  readonly #cdp: Cdp;

  static async attach(cdp: Cdp, targetId: string): Promise<Page> {
    const { sessionId } = await cdp.send<{ sessionId: string }>('Target.attachToTarget', { targetId, flatten: true });
    return new Page(cdp, targetId, sessionId);
  }

  private constructor(cdp: Cdp, targetId: string, sessionId: string) {
    this.#cdp = cdp;
    this.targetId = targetId;
    this.sessionId = sessionId;
  }

  send<Result = unknown>(method: string, params?: object): Promise<Result> {
    return this.#cdp.send(method, params, this.sessionId);
  }

  eval<Result, Args extends unknown[] = unknown[]>(script: Script<Args, Result>, ...args: Args): Promise<Result> {
    return this.#evaluate(`(${script})(...${JSON.stringify(args)})`, false);
  }

  /** As `eval`, with a user gesture. */
  gesture<Result, Args extends unknown[] = unknown[]>(script: Script<Args, Result>, ...args: Args): Promise<Result> {
    return this.#evaluate(`(${script})(...${JSON.stringify(args)})`, true);
  }

  /** A PNG of the viewport. */
  async screenshot(): Promise<Buffer> {
    return Buffer.from((await this.send<{ data: string }>('Page.captureScreenshot')).data, 'base64');
  }

  async detach(): Promise<void> {
    await this.#cdp.send('Target.detachFromTarget', { sessionId: this.sessionId });
  }

  /** Does nothing if the page has closed already. */
  async close(): Promise<void> {
    await this.#cdp.send('Target.closeTarget', { targetId: this.targetId }).catch(() => {});
  }

  async #evaluate<Result>(expression: string, userGesture: boolean): Promise<Result> {
    const { result, exceptionDetails } = await this.send<Evaluation<Result>>('Runtime.evaluate', {
      expression,
      userGesture,
      awaitPromise: true,
      returnByValue: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value;
  }
}
