// Needs root, to act as the user `nobody` against this test's own bridge.
import { execFile, execFileSync } from 'node:child_process';
import { chmodSync, cpSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { readKeys } from '../../bridge/state-files.ts';
import { statePaths } from '../../bridge/state-folder.ts';
import { CLI_ENTRY, type Finished, Postern, temporaryFolder } from '../support/index.ts';

describe.skipIf(process.getuid?.() !== 0)('a second OS user', () => {
  const postern = new Postern();
  const theirs = temporaryFolder('other-user');
  const command = join(theirs, 'cli', 'main.js');

  function asNobody(args: string[], home = postern.stateFolder): Promise<Finished> {
    const [uid, gid] = ['-u', '-g'].map((flag) => Number(execFileSync('id', [flag, 'nobody'])));
    const options = { uid, gid, cwd: theirs, env: { HOME: theirs, POSTERN_HOME: home } };
    return new Promise((resolve) => {
      execFile(process.execPath, args, options, (error, stdout, stderr) =>
        resolve({ code: error ? 1 : 0, stdout, stderr }),
      );
    });
  }

  beforeAll(async () => {
    await postern.proof();
    cpSync(dirname(CLI_ENTRY), dirname(command), { recursive: true });
    writeFileSync(join(theirs, 'package.json'), '{"type":"module"}');
    // The folder above is open, as many a home is, so that only Postern's own modes protect it.
    for (const folder of [postern.home, theirs]) chmodSync(folder, 0o755);
    expect(await asNobody([command, '--version'])).toMatchObject({ code: 0 });
  });

  test('cannot read the keys or any other state, even if the folder is opened', async () => {
    const paths = readdirSync(postern.stateFolder).map((name) => join(postern.stateFolder, name));
    const read =
      'for (const path of process.argv.slice(1)) try { fs.readFileSync(path) } catch ({ code }) { console.log(code) }';
    for (const mode of [0o755, 0o700]) {
      chmodSync(postern.stateFolder, mode);
      expect((await asNobody(['-e', read, ...paths])).stdout).toBe('EACCES\n'.repeat(paths.length));
    }
  });

  test('cannot get a proof or call a tool', async () => {
    for (const args of [
      ['pair', '--json'],
      ['call', 'tabs'],
    ]) {
      const { code, stdout, stderr } = await asNobody([command, ...args]);
      expect([code, stdout + stderr]).toEqual([1, expect.stringContaining('cannot be read')]);
    }
  });

  test("cannot connect with a key of their own, though they know the port and the bridge's public key", async () => {
    const other = new Postern();
    await other.proof();
    const hex = (key: Uint8Array | undefined) => Buffer.from(key ?? []).toString('hex');
    const own = readKeys(statePaths(other.stateFolder))?.agent;
    const bridge = { secret: '0'.repeat(64), public: hex(readKeys(statePaths(postern.stateFolder))?.bridge.public) };
    const { port } = await postern.status();
    writeFileSync(
      join(theirs, 'keys.json'),
      JSON.stringify({ format: 1, bridge, agent: { secret: hex(own?.secret), public: hex(own?.public) } }),
    );
    writeFileSync(join(theirs, 'port'), `${port}`);

    const { code, stdout } = await asNobody(
      [command, 'call', '--agent', 'intruder', 'open', '{"url":"https://shop.example"}'],
      theirs,
    );
    expect([code, JSON.parse(stdout)]).toMatchObject([1, { error: 'bridge_unavailable', port }]);
    expect(await postern.cli('journal', '--json')).not.toContain('intruder');
  });
});
