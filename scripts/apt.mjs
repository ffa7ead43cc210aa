// Installs Debian packages for the demo and the tests, and leaves none of their services running or enabled.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';

/** Debian asks this script before it starts a service. Exit code 101 forbids it. */
const SERVICE_POLICY = '/usr/sbin/policy-rc.d';
/** The tests configure their own copies, so the packages are to set up no database and no web server. */
const ANSWERS = `roundcube-core roundcube/dbconfig-install boolean false
roundcube-core roundcube/reconfigure-webserver multiselect
phpmyadmin phpmyadmin/reconfigure-webserver multiselect
dokuwiki dokuwiki/system/configure-webserver multiselect
`;

function run(command, args) {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  return spawnSync(command, args, { stdio: ['ignore', 'inherit', 'inherit'], env }).status === 0;
}

function services() {
  return existsSync('/etc/init.d') ? readdirSync('/etc/init.d') : [];
}

export function missingDebianPackages(packages) {
  const statusOf = (name) => spawnSync('dpkg-query', ['--status', name], { encoding: 'utf8' }).stdout ?? '';
  return packages.filter((name) => !statusOf(name).includes('install ok installed'));
}

/** False when it cannot: only root installs, since a script should not reach for sudo unasked. */
export function installWithApt(packages) {
  if (process.getuid?.() !== 0 || !existsSync('/usr/bin/apt-get')) return false;
  console.log(`Installing ${packages.join(', ')} with apt-get.`);
  const servicesBefore = services();
  const hasOwnPolicy = existsSync(SERVICE_POLICY);
  // With a listener, Ctrl-C ends only apt-get, and the policy below is still removed.
  const carryOn = () => {};
  process.on('SIGINT', carryOn);
  if (!hasOwnPolicy) writeFileSync(SERVICE_POLICY, '#!/bin/sh\nexit 101\n', { mode: 0o755 });
  try {
    spawnSync('debconf-set-selections', { input: ANSWERS });
    run('apt-get', ['update', '-qq']);
    return run('apt-get', [
      'install',
      '-y',
      '-qq',
      '--no-install-recommends',
      '-o',
      'DPkg::Lock::Timeout=120',
      ...packages,
    ]);
  } finally {
    if (!hasOwnPolicy) rmSync(SERVICE_POLICY);
    for (const name of services()) if (!servicesBefore.includes(name)) run('update-rc.d', [name, 'disable']);
    process.off('SIGINT', carryOn);
  }
}
