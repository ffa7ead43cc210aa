import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../../cli/browser/until.ts';
import { spawnTethered, temporaryFolder } from '../support/cleanup.ts';
import { freePort, isListening } from '../support/pages.ts';

const DATA_FOLDERS = 'attic cache index locks log media media_attic media_meta meta pages tmp'.split(' ');

export interface Wiki {
  origin: string;
  /** A page's text on disk, and the summary of each revision in its change log. */
  stored(page: string): { text: string; revisions: string[] };
}

/** Debian's DokuWiki as it is, with throwaway settings and data. */
export async function startDokuWiki(): Promise<Wiki> {
  const folder = temporaryFolder('dokuwiki');
  for (const name of DATA_FOLDERS) mkdirSync(join(folder, name));
  const settings = `<?php $conf['savedir'] = __DIR__; $conf['useacl'] = 0; $conf['updatecheck'] = 0; $conf['dnslookups'] = 0;`;
  writeFileSync(join(folder, 'local.php'), settings);
  writeFileSync(join(folder, 'first.php'), `<?php define('DOKU_CONF', __DIR__ . '/');`);
  const port = await freePort();
  spawnTethered([
    'php',
    '-d',
    `auto_prepend_file=${folder}/first.php`,
    '-S',
    `127.0.0.1:${port}`,
    '-t',
    '/usr/share/dokuwiki',
  ]);
  await until(() => isListening(port), 'PHP');
  const read = (path: string): string =>
    existsSync(join(folder, path)) ? readFileSync(join(folder, path), 'utf8') : '';
  return {
    origin: `http://127.0.0.1:${port}`,
    stored: (page) => ({
      text: read(`pages/${page}.txt`),
      revisions: read(`meta/${page}.changes`)
        .split('\n')
        .filter(Boolean)
        .map((line) => line.split('\t')[5] ?? ''),
    }),
  };
}
