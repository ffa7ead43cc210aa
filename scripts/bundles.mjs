// The two zips of a build: the extension for a store, and an MCP bundle for Claude Desktop.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { zipSync } from 'fflate';

const SQLITE = 'node_modules/better-sqlite3-napi';

const jsonFile = (value) => Buffer.from(JSON.stringify(value, null, 2));
const zip = (entries, level) => zipSync(entries, { level, mtime: '2020-01-01T12:00:00' });

/** Each file under a folder, by its path there with `prefix` before it. */
function filesIn(folder, prefix = `${folder}/`, isWanted = () => true) {
  const names = readdirSync(folder, { recursive: true })
    .map((name) => name.replaceAll('\\', '/'))
    .filter((name) => isWanted(name) && statSync(`${folder}/${name}`).isFile());
  return Object.fromEntries(names.sort().map((name) => [prefix + name, readFileSync(`${folder}/${name}`)]));
}

/** The Chrome Web Store refuses a manifest with a `key`, since it assigns the ID itself. */
export function storeZip(folder, { key: _key, ...manifest }) {
  return zip({ ...filesIn(folder, ''), 'manifest.json': jsonFile(manifest) }, 1);
}

export function mcpBundle({ name, version, description, license }) {
  const entry = 'dist/cli/main.js';
  const manifest = {
    manifest_version: '0.3',
    name,
    display_name: 'Postern',
    version,
    description,
    long_description: 'Needs the Postern extension in your browser, paired once with `postern setup` in a terminal.',
    author: { name: 'The Postern authors' },
    license,
    icon: 'icon.png',
    server: {
      type: 'node',
      entry_point: entry,
      mcp_config: { command: 'node', args: [`\${__dirname}/${entry}`, 'mcp'] },
    },
    tools_generated: true,
    compatibility: { platforms: ['darwin', 'win32', 'linux'], runtimes: { node: '>=22' } },
  };
  const files = {
    'manifest.json': jsonFile(manifest),
    'package.json': jsonFile({ name, version, type: 'module' }),
    'icon.png': readFileSync('extension/icons/128.png'),
    LICENSE: readFileSync('LICENSE'),
    'PRIVACY.md': readFileSync('PRIVACY.md'),
    ...filesIn('dist/cli'),
    ...filesIn('dist/extension'),
    ...filesIn(SQLITE, `${SQLITE}/`, (file) =>
      /^(LICENSE|package\.json|lib\/|prebuilds\/(darwin|win32|linux)-)/.test(file),
    ),
  };
  // Compressing it would add two seconds to each build.
  return zip(files, 0);
}
