// Makes a fresh clone ready to run: installs the packages and builds.
//   --browser  also finds or gets a browser, and with it:
//   --display  Xvfb, where there is no display for the headed tests
//   --real     the Debian packages that specs/real needs
//   --apps     the apps of specs/apps
//   --clients  the assistants of specs/clients
// It imports only Node's own modules until the packages are there.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { APP_PACKAGES, installApps } from './apps.mjs';
import { installWithApt, missingDebianPackages } from './apt.mjs';
import { installClients } from './clients.mjs';

const REAL_PACKAGES = [
  'roundcube-core',
  'roundcube-sqlite3',
  'php-cli',
  'dovecot-imapd',
  'dokuwiki',
  'openssh-server',
  'openssh-client',
  'xdotool',
  'xvfb',
];

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

function fail(message) {
  console.error(message);
  process.exit(1);
}

function tryNpm(...args) {
  // On Windows npm is a batch file, which only a shell can run.
  return spawnSync('npm', args, { stdio: 'inherit', shell: process.platform === 'win32' }).status === 0;
}

function npm(...args) {
  if (!tryNpm(...args)) fail(`\`npm ${args.join(' ')}\` failed. Check that npm reaches its packages.`);
}

function checkNode() {
  const oldest = readJson('package.json').engines.node.replace('>=', '');
  if (process.versions.node.localeCompare(oldest, 'en', { numeric: true }) < 0) {
    fail(`Postern needs Node ${oldest} or later, and this is ${process.versions.node}. Install a newer Node.`);
  }
}

function arePackagesCurrent() {
  const isInstalled = (path, version) =>
    existsSync(`${path}/package.json`) && readJson(`${path}/package.json`).version === version;
  return Object.entries(readJson('package-lock.json').packages).every(
    ([path, { version, optional, devOptional }]) => !path || optional || devOptional || isInstalled(path, version),
  );
}

function doesSqliteLoad() {
  return spawnSync(process.execPath, ['-e', "new (require('better-sqlite3'))(':memory:')"]).status === 0;
}

/** Saves node-gyp a download, should SQLite have to be compiled. */
function preferOwnHeaders() {
  const prefix = dirname(dirname(process.execPath));
  if (existsSync(`${prefix}/include/node/node.h`)) process.env.npm_config_nodedir ??= prefix;
}

function installPackages() {
  if (arePackagesCurrent()) return;
  console.log('Installing packages.');
  npm('ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
}

/** From Node 22 on it comes prebuilt: see receipts/sqlite.ts. */
function buildSqlite() {
  if (Number.parseInt(process.versions.node, 10) >= 22 || doesSqliteLoad()) return;
  console.log('Getting SQLite for this version of Node. If it has to be compiled, this takes about two minutes.');
  preferOwnHeaders();
  // npm removes an optional package that fails to build.
  if (!existsSync('node_modules/better-sqlite3')) npm('install', '--ignore-scripts', '--no-audit', '--no-fund');
  tryNpm('rebuild', 'better-sqlite3', '--ignore-scripts=false');
  if (!doesSqliteLoad())
    fail('SQLite could not be built. Use Node 22 or later, or install python3, make and a C++ compiler.');
}

function getFromDebian(packages, purpose) {
  if (packages.length === 0 || installWithApt(packages)) return;
  fail(
    `${purpose} Run \`sudo apt-get install --no-install-recommends ${packages.join(' ')}\`, or your system's equal.`,
  );
}

async function getPrograms() {
  const { tsImport } = await import('tsx/esm/api');
  const { findBrowser, hasDisplay } = await tsImport('../cli/browser/find.ts', import.meta.url);
  const { findProgram } = await tsImport('../cli/programs.ts', import.meta.url);
  try {
    findBrowser();
  } catch ({ message, fix }) {
    if (process.env.POSTERN_BROWSER || !installWithApt(['chromium', 'fonts-dejavu-core'])) fail(`${message}\n${fix}`);
  }
  if (process.argv.includes('--display') && process.platform === 'linux' && !hasDisplay() && !findProgram('Xvfb')) {
    getFromDebian(['xvfb'], 'The headed tests need a display or Xvfb.');
  }
  if (process.argv.includes('--real')) {
    getFromDebian(missingDebianPackages(REAL_PACKAGES), 'These tests run as root, on Debian packages.');
  }
  if (process.argv.includes('--clients')) {
    if (process.platform !== 'linux')
      fail("These tests need Linux's network namespaces, to keep the assistants offline.");
    if (!findProgram('ip')) getFromDebian(['iproute2'], 'These tests need `ip`, to bring up loopback in a namespace.');
    if (!installClients()) fail('The assistants could not be installed. Check that npm reaches its packages.');
  }
  if (process.argv.includes('--apps')) {
    getFromDebian(missingDebianPackages(APP_PACKAGES), 'These tests run as root, on Debian packages.');
    const failed = installApps();
    if (failed) fail(`\`${failed.join(' ')}\` failed. Check that ${failed[0]} is installed and reaches its packages.`);
  }
}

checkNode();
installPackages();
buildSqlite();
await import('./build.mjs');
if (process.argv.includes('--browser')) await getPrograms();
