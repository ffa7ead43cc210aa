// Names and roles against web-platform-tests. A second extension runs the product's own functions on each page.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { startBrowser } from '../support/browser.ts';
import { EXTENSION_FOLDER, servePages, temporaryFolder } from '../support/index.ts';

const VECTORS = process.env.POSTERN_VECTORS;

const PROBE = `import { nameOf } from './elements/names.ts'; import { roleOf } from './dom/roles.ts';
  const results = [...document.querySelectorAll('[data-expectedlabel], [data-expectedrole]')].map((element) => {
    const { testname, expectedlabel, expectedrole } = element.dataset;
    return { testname, expected: expectedlabel ?? expectedrole, got: expectedlabel === undefined ? roleOf(element) : nameOf(element) };
  });
  fetch('/record', { method: 'POST', body: JSON.stringify(results) });`;

async function buildProbe() {
  const folder = temporaryFolder('probe');
  const resolveDir = fileURLToPath(new URL('../../extension/page', import.meta.url));
  await build({ stdin: { contents: PROBE, resolveDir }, bundle: true, outfile: join(folder, 'probe.js') });
  const scripts = [{ matches: ['http://127.0.0.1/*'], js: ['probe.js'] }];
  writeFileSync(
    join(folder, 'manifest.json'),
    JSON.stringify({ manifest_version: 3, name: 'Probe', version: '1', content_scripts: scripts }),
  );
  return folder;
}

test.skipIf(!VECTORS)('at least 95% of names and roles match', async () => {
  const pages = JSON.parse(readFileSync(join(VECTORS ?? '', 'wpt-names-roles.json'), 'utf8'));
  const { browser } = await startBrowser(EXTENSION_FOLDER, { extensions: [await buildProbe()] });
  const site = await servePages();
  for (const [index, { html }] of pages.entries()) {
    site.routes[`/${index}`] = html;
    await browser.open(`${site.origin}/${index}`);
    await expect.poll(() => site.records.length).toBe(index + 1);
  }
  const results = site.records.flat() as { testname: string; expected: string; got: string }[];
  const misses = results.filter(({ expected, got }) => expected !== got);
  console.log(
    `${results.length - misses.length} of ${results.length} match. Misses:\n${misses.map((miss) => JSON.stringify(miss)).join('\n')}`,
  );
  expect(results.length).toBe(pages.reduce((sum, { expectations }) => sum + expectations, 0));
  expect(misses.length / results.length).toBeLessThanOrEqual(0.05);
});
