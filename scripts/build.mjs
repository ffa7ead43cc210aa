// Builds dist/cli (the `postern` command), dist/extension (the folder that Chrome loads), and the zips of bundles.mjs.
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { mcpBundle, storeZip } from './bundles.mjs';
import { keepSqlitePrebuilt } from './lock-file.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const shared = { bundle: true, logLevel: 'warning', loader: { '.html': 'text', '.txt': 'text' } };
const TITLES = {
  popup: 'Postern',
  approvals: 'Requests · Postern',
  options: 'Settings · Postern',
  copilot: 'Tab copilot',
};

async function buildCli() {
  const node = {
    ...shared,
    platform: 'node',
    target: 'node20',
    format: 'esm',
    mainFields: ['module', 'main'],
    splitting: true,
    alias: { '@modelcontextprotocol/server/_shims': './cli/mcp/sdk-shims.ts' },
    // V8 keeps each module's source in memory.
    minifyWhitespace: true,
    lineLimit: 200,
    // Bundled CommonJS packages still require Node's own modules.
    banner: {
      js: "import { createRequire as __requireFrom } from 'node:module'; const require = __requireFrom(import.meta.url);",
    },
  };
  await Promise.all([
    build({
      ...node,
      entryPoints: { main: 'cli/main.ts', detach: 'bridge/client/detach.ts' },
      outdir: 'dist/cli',
    }),
    // The file parser may read nothing outside its folder, not even the package.json that says it is a module.
    build({
      ...node,
      entryPoints: ['bridge/files/process/main.ts', 'bridge/files/process/watch.ts'],
      outdir: 'dist/cli/parser',
      outExtension: { '.js': '.mjs' },
    }),
  ]);
  cpSync('node_modules/pdfjs-dist/cmaps', 'dist/cli/parser/cmaps', { recursive: true });
  chmodSync('dist/cli/main.js', 0o755);
  cpSync('cli/demo/mailbox/public', 'dist/cli/public', { recursive: true });
}

async function buildExtension() {
  const outdir = 'dist/extension';
  const browser = { ...shared, outdir, target: 'chrome125' };
  await Promise.all([
    // After an upgrade Chrome can go on running its cached worker, unless the script has a new name.
    build({ ...browser, format: 'esm', entryPoints: ['extension/worker/main.ts'], entryNames: 'worker-[hash]' }),
    // Chrome copies and scans this file for each document that an agent reads.
    build({ ...browser, format: 'iife', minify: true, entryPoints: { page: 'extension/page/main.ts' } }),
    build({
      ...browser,
      format: 'esm',
      splitting: true,
      entryPoints: Object.fromEntries(Object.keys(TITLES).map((name) => [name, `extension/ui/${name}/main.tsx`])),
    }),
  ]);
  const template = readFileSync('extension/ui/page.html', 'utf8');
  for (const [name, title] of Object.entries(TITLES)) {
    writeFileSync(`${outdir}/${name}.html`, template.replaceAll('{name}', name).replace('{title}', title));
  }
  cpSync('extension/icons', `${outdir}/icons`, { recursive: true });
  const manifest = { ...readJson('extension/manifest.json'), version: readJson('package.json').version };
  manifest.background.service_worker = readdirSync(outdir).find((name) => name.startsWith('worker-'));
  writeFileSync(`${outdir}/manifest.json`, JSON.stringify(manifest, null, 2));
  writeFileSync('dist/postern-extension.zip', storeZip(outdir, manifest));
}

keepSqlitePrebuilt('package-lock.json');
rmSync('dist', { recursive: true, force: true });
await Promise.all([buildCli(), buildExtension()]);
writeFileSync('dist/postern.mcpb', mcpBundle(readJson('package.json')));
