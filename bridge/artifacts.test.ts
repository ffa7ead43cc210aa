import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openArtifactIndex } from '../receipts/artifacts.ts';
import { openDatabase } from '../receipts/database.ts';
import { MIGRATIONS } from '../receipts/migrations.ts';
import { temporaryFolder } from '../specs/support/index.ts';
import { Artifacts, NOBODY_YET } from './artifacts.ts';

function artifactsIn(folder: string): Artifacts {
  return new Artifacts(folder, openArtifactIndex(openDatabase(join(folder, 'postern.db'))));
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
