import type { Cdp } from './cdp.ts';

/** A function to run in the page, or its source. It sees only its arguments, which travel as JSON. */
type Script<Args extends unknown[], Result> = string | ((...args: Args) => Result | Promise<Result>);

interface Evaluation<Result> {
  result: { value: Result };
  exceptionDetails?: { text: string; exception?: { description?: string } };
}

/** A tab, a popup or a worker that the pipe is attached to. */
export class Page {
  constructor(
    private readonly cdp: Cdp,
    readonly targetId: string,
    readonly sessionId: string,
  ) {}

  send<Result = unknown>(method: string, params?: object): Promise<Result> {
    return this.cdp.send(method, params, this.sessionId);
  }

  async eval<Result, Args extends unknown[] = unknown[]>(script: Script<Args, Result>, ...args: Args): Promise<Result> {
    const { result, exceptionDetails } = await this.send<Evaluation<Result>>('Runtime.evaluate', {
      expression: `(${script})(...${JSON.stringify(args)})`,
      awaitPromise: true,
      returnByValue: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value;
  }

  async detach(): Promise<void> {
    await this.cdp.send('Target.detachFromTarget', { sessionId: this.sessionId });
  }

  /** Does nothing if the page has closed already. */
  async close(): Promise<void> {
    await this.cdp.send('Target.closeTarget', { targetId: this.targetId }).catch(() => {});
  }
}
