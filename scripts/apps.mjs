// Installs the apps of `npm run test:apps` that Debian lacks, into a folder that git ignores.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';

const FOLDER = 'specs/apps/programs';
const conda = (name, spec) => ['micromamba', 'create', '-qy', '-p', resolve(FOLDER, name), '-c', 'conda-forge', spec];
const npm = (name, ...specs) => [
  'npm',
  'install',
  '--prefix',
  resolve(FOLDER, name),
  '--ignore-scripts',
  '--no-audit',
  ...specs,
];

/** By the file that shows each to be there. */
const INSTALLS = {
  'converse/node_modules/converse.js/dist/converse.min.js': npm('converse', 'converse.js@14.0.0'),
  'gitea/bin/gitea': conda('gitea', 'gitea=1.25'),
  'jupyter/bin/jupyter-lab': conda('jupyter', 'jupyterlab=4.6'),
  'node-red/node_modules/node-red/red.js': npm('node-red', 'node-red@4.1'),
  'node22/bin/node': conda('node22', 'nodejs=22'),
  'thelounge/node_modules/thelounge/index.js': npm('thelounge', 'thelounge@4.5.2'),
  'toolkits/node_modules/sortablejs/package.json': npm(
    'toolkits',
    'antd@6.7',
    '@mui/material@9.6',
    '@emotion/react@11',
    '@emotion/styled@11',
    'radix-ui@1.9',
    'jquery@3',
    'jquery-ui-dist@1.13',
    'ag-grid-community@36',
    'react@19',
    'react-dom@19',
    'sortablejs@1.15',
  ),
};

export const APP_PACKAGES = [
  'wordpress',
  'wordpress-theme-twentytwentythree',
  'phpmyadmin',
  'dbconfig-no-thanks',
  'mariadb-server-core',
  'mariadb-client',
  'php-cli',
  'php-mysql',
  'ngircd',
  'prosody',
];

/** Returns the command that failed, if one did. */
export function installApps() {
  // The Lounge pins this library to a git commit, which no registry serves.
  const manifest = resolve(FOLDER, 'thelounge', 'package.json');
  mkdirSync(resolve(FOLDER, 'thelounge'), { recursive: true });
  if (!existsSync(manifest)) writeFileSync(manifest, JSON.stringify({ overrides: { 'irc-framework': '^4.14.0' } }));
  return Object.entries(INSTALLS)
    .filter(([file]) => !existsSync(resolve(FOLDER, file)))
    .map(([, command]) => command)
    .find(([program, ...args]) => spawnSync(program, args, { stdio: 'inherit' }).status !== 0);
}
