import type { PageServer, Setup, ToolResult } from './index.ts';

/** What is inside the untrusted boundary. */
export function bodyOf({ text }: ToolResult): string {
  return text.split('\n').slice(2, -1).join('\n');
}

/** The same, with each ref as `@`. */
export function outlineOf(result: ToolResult): string {
  return bodyOf(result).replace(/^( *)e[0-9a-z]+ /gm, '$1@ ');
}

/** Loads pages into the agent's one tab, and runs script in them as the site would. */
export function stage(setup: Setup, site: PageServer) {
  let url = '';

  async function run(script: string): Promise<void> {
    const page = await setup.browser.find(
      (target) => target.url.startsWith(site.origin) && target.type === 'page',
      'the page',
    );
    const { exceptionDetails } = await page.send<{ exceptionDetails?: object }>('Runtime.evaluate', {
      expression: `{${script}}`,
      awaitPromise: true,
    });
    await page.detach();
    if (exceptionDetails) throw new Error(JSON.stringify(exceptionDetails));
  }

  async function show(html: string): Promise<ToolResult> {
    const tool = url ? 'navigate' : 'open';
    url = site.page(html);
    site.records.length = 0;
    const page = await setup.agent.must(tool, { url });
    if (!page.loading) return page;
    // On a busy machine, frames and pictures can take longer than Postern waits.
    await run("document.readyState === 'complete' || new Promise((done) => addEventListener('load', done))");
    return setup.agent.must('snapshot');
  }

  return { show, run };
}

export function times(count: number, make: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => make(index + 1)).join('');
}
