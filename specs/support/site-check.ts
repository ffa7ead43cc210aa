import type { Setup } from './postern.ts';

/** The report of `postern site check`, with its exit code and the names of the broken hooks. */
export async function checkSite({ postern }: Setup, site: string) {
  const { code, stdout } = await postern.run('site', 'check', site, '--json');
  const report = JSON.parse(stdout);
  return { ...report, code, broken: report.hooks.filter(({ status }) => status === 'broken').map(({ hook }) => hook) };
}
