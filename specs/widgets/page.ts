import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import type { PageServer } from '../support/pages.ts';

/** Serves a widget, bundled from its real package, that starts with `initial`. "Save" records its own model. */
export async function widgetPage(site: PageServer, name: string, initial?: string): Promise<string> {
  if (!site.routes[`/${name}.js`]) {
    const { outputFiles } = await build({
      entryPoints: [fileURLToPath(new URL(`./${name}.js`, import.meta.url))],
      outdir: '/',
      bundle: true,
      write: false,
      loader: { '.ttf': 'dataurl' },
      define: { 'process.env.NODE_ENV': '"production"' },
    });
    site.routes[`/${name}.css`] = '';
    for (const { path, text } of outputFiles) site.routes[`/${name}.${path.split('.').at(-1)}`] = text;
  }
  return site.page(`<link rel="stylesheet" href="/${name}.css">
    <script>window.initial = ${JSON.stringify(initial)?.replaceAll('<', '\\u003c')}</script>
    <button onclick="Promise.resolve(state()).then(record)">Save</button><div id="widget"></div>
    <script src="/${name}.js"></script>`);
}
