import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { until } from '../../cli/browser/until.ts';
import { run, succeed } from '../package/run.ts';
import { spawnTethered, temporaryFolder } from '../support/cleanup.ts';
import { freePort } from '../support/pages.ts';

/**
 * An sshd on loopback with keys of its own, whose sessions get `env`. Needs root.
 * Gives the start of an `ssh` command that reads no configuration but its own, to which any host name is that sshd.
 */
export async function startSshd(env: Record<string, string>): Promise<string[]> {
  const folder = temporaryFolder('sshd');
  const file = (name: string): string => join(folder, name);
  for (const name of ['host', 'user']) await succeed(['ssh-keygen', '-q', '-t', 'ed25519', '-N', '', '-f', file(name)]);
  const port = await freePort();
  const settings = Object.entries(env).map(([name, value]) => `"${name}=${value}"`);
  writeFileSync(
    file('sshd_config'),
    `ListenAddress 127.0.0.1:${port}
HostKey ${file('host')}
AuthorizedKeysFile ${file('user.pub')}
AuthenticationMethods publickey
PidFile none
StrictModes no
PermitUserRC no
PermitOpen 127.0.0.1:*
SetEnv ${settings.join(' ')}
`,
  );
  writeFileSync(file('known_hosts'), `test-sshd ${readFileSync(file('host.pub'), 'utf8')}`);
  writeFileSync(
    file('ssh_config'),
    `HostName 127.0.0.1
Port ${port}
User ${userInfo().username}
HostKeyAlias test-sshd
UserKnownHostsFile ${file('known_hosts')}
IdentityFile ${file('user')}
IdentitiesOnly yes
IdentityAgent none
BatchMode yes
ExitOnForwardFailure yes
`,
  );
  // The system's service would have made this.
  mkdirSync('/run/sshd', { recursive: true });
  spawnTethered(['/usr/sbin/sshd', '-D', '-e', '-f', file('sshd_config')]);
  const ssh = ['ssh', '-F', file('ssh_config')];
  await until(async () => (await run([...ssh, 'anywhere', 'true'])).code === 0, 'sshd');
  return ssh;
}
