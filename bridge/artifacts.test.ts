import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LIMITS } from '../actions/limits.ts';
import { openArtifactIndex } from '../receipts/artifacts.ts';
import { openDatabase } from '../receipts/database.ts';
import { openDownloadIndex } from '../receipts/downloads.ts';
import { MIGRATIONS } from '../receipts/migrations.ts';
import { temporaryFolder } from '../specs/support/index.ts';
import { Artifacts, NOBODY_YET } from './artifacts.ts';

function artifactsIn(folder: string): Artifacts {
  const database = openDatabase(join(folder, 'postern.db'));
  return new Artifacts(folder, openArtifactIndex(database), openDownloadIndex(database));
}

test('files that were staged in the first format stay common', () => {
  const folder = temporaryFolder('artifacts');
  const file = { name: 'old.txt', size: 3, sha256: 'a'.repeat(64) };
  const first = openDatabase(join(folder, 'postern.db'), MIGRATIONS.slice(0, 1));
  first.prepare('INSERT INTO artifacts VALUES (@sha256, @name, @size)').run(file);
  first.close();
  expect(artifactsIn(folder).list('ada')).toEqual([file]);
});

test('a file from an extension that names no agent goes only to the one whose call it answers', () => {
  const artifacts = artifactsIn(temporaryFolder('artifacts'));
  const file = artifacts.add({ name: 'note.txt', bytes: Buffer.from('note') }, NOBODY_YET);
  expect(artifacts.list('ada')).toEqual([]);
  artifacts.claim('ada', [file]);
  expect([artifacts.list('ada'), artifacts.list('bea')]).toEqual([[file], []]);
  expect(() => artifacts.load('bea', 'files', [file], [])).toThrow('no staged file');
});

const site = 'https://shop.example';
const taken = (name: string, bytes = Buffer.from(name)) => ({ name, site, type: 'text/plain', bytes });

test("a download is one agent's, and keeps its source under any name", () => {
  const artifacts = artifactsIn(temporaryFolder('artifacts'));
  const { sha256 } = artifacts.addDownload('ada', taken('bill.txt'));
  expect(artifacts.list('bea')).toEqual([]);
  expect(() => artifacts.load('bea', 'files', [{ sha256 }], [])).toThrow('no staged file');
  expect(artifacts.load('ada', 'files', [{ sha256, name: 'cv.txt' }], [])).toMatchObject([
    { name: 'cv.txt', source: { site, name: 'bill.txt' } },
  ]);
});

test('downloads expire, and the same bytes stay for as long as they are staged or downloaded again', () => {
  const folder = temporaryFolder('artifacts');
  const artifacts = artifactsIn(folder);
  const then = Date.now() - LIMITS.downloadLifeMs;
  const files = ['old', 'staged', 'again'].map((name) => artifacts.addDownload('ada', taken(name), then));
  artifacts.add(taken('staged'));
  expect(artifacts.list('ada').map(({ name }) => name)).toEqual(['staged']);
  artifacts.addDownload('bea', taken('again'));
  expect(files.map(({ sha256 }) => existsSync(join(folder, sha256)))).toEqual([false, true, true]);
});

test("past either cap an agent's oldest downloads go, and nobody else's", () => {
  const index = openDownloadIndex(openDatabase(join(temporaryFolder('artifacts'), 'postern.db')));
  const add = (agent: string, sha256: string, size: number) =>
    index.add({ agent, sha256, size, name: 'file', site, charset: null, at: Date.now() });
  add('cy', 'kept', 1);
  for (let file = 0; file <= LIMITS.downloads; file++) add('ada', `small ${file}`, 1);
  for (const file of [0, 1, 2]) add('bea', `large ${file}`, LIMITS.downloadsBytes / 2);
  expect(index.prune(Date.now()).sort()).toEqual(['large 0', 'small 0']);
});
