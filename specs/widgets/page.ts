import { fileURLToPath } from 'node:url';
import { build, type Plugin } from 'esbuild';
import type { PageServer } from '../support/pages.ts';

interface Source {
  folder?: URL;
  /** A folder with a `node_modules` of its own. */
  packages?: string;
}

function resolvingIn(resolveDir: string): Plugin {
  return {
    name: 'packages',
    setup: (bundler) =>
      bundler.onResolve({ filter: /^[^./]/ }, ({ path, kind, resolveDir: from }) =>
        from.includes('node_modules') || from === resolveDir ? undefined : bundler.resolve(path, { kind, resolveDir }),
      ),
  };
}

/** Serves a widget, bundled from its real package, that starts with `initial`. "Save" records its own model. */
export async function widgetPage(site: PageServer, name: string, initial?: string, from: Source = {}): Promise<string> {
  if (!site.routes[`/${name}.js`]) {
    const { outputFiles } = await build({
      entryPoints: [fileURLToPath(new URL(`./${name}.js`, from.folder ?? import.meta.url))],
      plugins: from.packages ? [resolvingIn(from.packages)] : [],
      outdir: '/',
      bundle: true,
      write: false,
      loader: { '.ttf': 'dataurl', '.png': 'dataurl' },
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
