// The Lounge in front of ngIRCd, with a second IRC client that hears what is said.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { until } from '../../../cli/browser/until.ts';
import { defer, temporaryFolder } from '../../support/cleanup.ts';
import { freePort } from '../../support/pages.ts';
import { PROGRAMS, startServer } from './app.ts';

const LOUNGE = join(PROGRAMS, 'thelounge', 'node_modules', 'thelounge');
/** It asks GitHub for a newer version as it starts, and has no setting against that. */
const NO_UPDATES = `const changelog = require(${JSON.stringify(join(LOUNGE, 'dist/server/plugins/changelog'))}).default;
changelog.checkForUpdates = () => {};
changelog.fetch = async () => ({ current: {} });`;

export interface Lounge {
  url: string;
  /** Each message that the IRC server has passed on in a channel. */
  heard(): Promise<{ channel: string; text: string }[]>;
}

async function startIrc(folder: string): Promise<number> {
  const port = await freePort();
  const settings = `[Global]\nName = irc.example.test\nInfo = Test\nListen = 127.0.0.1\nPorts = ${port}\nMotdPhrase = Hello
[Limits]\nMaxConnectionsIP = 0\nMaxPenaltyTime = 0\n[Options]\nDNS = no\nIdent = no\nPAM = no\nIncludeDir =\n`;
  writeFileSync(join(folder, 'ngircd.conf'), settings);
  await startServer(['/usr/sbin/ngircd', '-n', '-f', join(folder, 'ngircd.conf')], folder, port);
  return port;
}

async function listenIn(port: number): Promise<Lounge['heard']> {
  const socket = connect(port, '127.0.0.1');
  defer(() => socket.destroy());
  await once(socket, 'connect');
  const lines: string[] = [];
  createInterface({ input: socket }).on('line', (line) => {
    lines.push(line);
    if (line.startsWith('PING')) socket.write(`${line.replace('PING', 'PONG')}\r\n`);
    if (line.includes(' 001 ')) socket.write('JOIN #general,#random\r\n');
  });
  socket.write('NICK bob\r\nUSER bob 0 * :Bob\r\n');
  await until(() => lines.some((line) => / JOIN :?#random/.test(line)), 'the listener to join');
  return async () => {
    const mark = `mark${lines.length}`;
    socket.write(`PING :${mark}\r\n`);
    await until(() => lines.some((line) => line.endsWith(mark)), 'the IRC server to answer');
    return lines.flatMap((line) => {
      const [, channel, text] = /^\S+ (?:PRIVMSG|NOTICE) (#\S+) :(.*)$/.exec(line) ?? [];
      return channel ? { channel, text } : [];
    });
  };
}

/** Each page that loads joins both channels by itself, as `alice` unless that name is taken. */
export async function startLounge(): Promise<Lounge> {
  const folder = temporaryFolder('lounge');
  const ircPort = await startIrc(folder);
  const heard = await listenIn(ircPort);
  const port = await freePort();
  const defaults = {
    name: 'Test',
    host: '127.0.0.1',
    port: ircPort,
    tls: false,
    nick: 'alice',
    join: '#general,#random',
  };
  const config = {
    public: true,
    host: '127.0.0.1',
    port,
    lockNetwork: true,
    prefetch: false,
    messageStorage: [],
    defaults,
  };
  writeFileSync(join(folder, 'config.js'), `module.exports = ${JSON.stringify(config)};`);
  writeFileSync(join(folder, 'no-updates.js'), NO_UPDATES);
  const node = [join(PROGRAMS, 'node22', 'bin', 'node'), '-r', join(folder, 'no-updates.js')];
  await startServer([`THELOUNGE_HOME=${folder}`, ...node, join(LOUNGE, 'index.js'), 'start'], folder, port);
  return { url: `http://127.0.0.1:${port}/`, heard };
}
