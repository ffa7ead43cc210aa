import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { windowsStateFolder } from './state-folder.ts';

test('on Windows new state stays out of AppData, and a folder that is in use is still found', () => {
  const home = mkdtempSync(join(tmpdir(), 'postern-home-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  expect(windowsStateFolder(home)).toBe(join(home, '.postern'));
  for (const folder of [
    'AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Local/postern/Data',
    'AppData/Local/postern/Data',
    '.postern',
  ]) {
    mkdirSync(join(home, folder), { recursive: true });
    writeFileSync(join(home, folder, 'keys.json'), '{}');
    expect(windowsStateFolder(home)).toBe(join(home, folder));
  }
});
