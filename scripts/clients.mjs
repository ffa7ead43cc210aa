// Installs the assistants of `npm run test:clients` from their makers' packages, into a folder that git ignores.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';

const FOLDER = resolve(import.meta.dirname, '../specs/clients/programs');
const VERSIONS = {
  '@agentclientprotocol/codex-acp': '2.13.0',
  '@anthropic-ai/claude-code': '2.1.358',
  '@google/gemini-cli': '0.72.0',
  '@openai/codex': '0.177.3',
  'opencode-ai': '1.19.5',
};

function isInstalled([name, version]) {
  const manifest = resolve(FOLDER, 'node_modules', name, 'package.json');
  return existsSync(manifest) && JSON.parse(readFileSync(manifest, 'utf8')).version === version;
}

/** Returns false if npm failed. No install script runs: the tests start each program from its platform's package. */
export function installClients() {
  if (Object.entries(VERSIONS).every(isInstalled)) return true;
  const specs = Object.entries(VERSIONS).map(([name, version]) => `${name}@${version}`);
  const args = ['install', '--prefix', FOLDER, '--ignore-scripts', '--no-audit', '--no-fund', ...specs];
  return spawnSync('npm', args, { stdio: 'inherit' }).status === 0;
}
