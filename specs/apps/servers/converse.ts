// Converse in front of Prosody, with a second XMPP client that hears what is said.
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { until } from '../../../cli/browser/until.ts';
import { defer, temporaryFolder } from '../../support/cleanup.ts';
import { freePort, type Route, servePages } from '../../support/pages.ts';
import { PROGRAMS, startServer } from './app.ts';

const DIST = join(PROGRAMS, 'converse', 'node_modules', 'converse.js', 'dist');
const [HOST, PASSWORD] = ['localhost', 'secret'];
const ROOMS = ['general', 'random'].map((name) => `${name}@rooms.${HOST}`);

export interface Converse {
  url: string;
  /** Each message that reached Bob: `from` is its room. */
  heard(): Promise<{ from: string; text: string }[]>;
}

async function startProsody(folder: string): Promise<{ xmpp: number; http: number }> {
  const [xmpp, http] = [await freePort(), await freePort()];
  mkdirSync(join(folder, HOST, 'accounts'), { recursive: true });
  for (const user of ['alice', 'bob'])
    writeFileSync(join(folder, HOST, 'accounts', `${user}.dat`), `return { password = "${PASSWORD}" };`);
  const settings = `run_as_root = true; data_path = "${folder}"; certificates = "${folder}"; log = { error = "*console" }
interfaces = { "127.0.0.1" }; http_interfaces = { "127.0.0.1" }; c2s_ports = { ${xmpp} }; http_ports = { ${http} }; https_ports = {}
modules_enabled = { "roster", "saslauth", "disco", "ping", "pep", "websocket" }; modules_disabled = { "s2s", "offline" }
authentication = "internal_plain"; c2s_require_encryption = false; allow_unencrypted_plain_auth = true
consider_websocket_secure = true; http_default_host = "${HOST}"
VirtualHost "${HOST}"
Component "rooms.${HOST}" "muc"
muc_room_locking = false`;
  writeFileSync(join(folder, 'prosody.cfg.lua'), settings);
  await startServer(['prosody', '-F', '--config', join(folder, 'prosody.cfg.lua')], folder, http);
  return { xmpp, http };
}

async function listenIn(port: number): Promise<Converse['heard']> {
  const socket = connect(port, '127.0.0.1').setEncoding('utf8');
  defer(() => socket.destroy());
  await once(socket, 'connect');
  let stream = '';
  socket.on('data', (text) => {
    stream += text;
  });
  async function ask(stanza: string, answer: string): Promise<void> {
    const from = stream.length;
    socket.write(stanza);
    await until(() => stream.includes(answer, from), `the XMPP server to answer ${answer}`);
  }
  const open = `<stream:stream to='${HOST}' version='1.0' xmlns='jabber:client' xmlns:stream='http://etherx.jabber.org/streams'>`;
  await ask(open, '</stream:features>');
  await ask(
    `<auth xmlns='urn:ietf:params:xml:ns:xmpp-sasl' mechanism='PLAIN'>${btoa(`\0bob\0${PASSWORD}`)}</auth>`,
    '<success',
  );
  await ask(open, '</stream:features>');
  await ask("<iq type='set' id='bind'><bind xmlns='urn:ietf:params:xml:ns:xmpp-bind'/></iq><presence/>", '</jid>');
  for (const room of ROOMS)
    await ask(`<presence to='${room}/bob'><x xmlns='http://jabber.org/protocol/muc'/></presence>`, '<subject');
  return async () => {
    const mark = `mark${stream.length}`;
    await ask(`<iq type='get' id='${mark}'><ping xmlns='urn:xmpp:ping'/></iq>`, mark);
    return stream.split('<message ').flatMap((message) => {
      const [, from, text] = /from='([^@]+)@.*?<body>(.*?)<\/body>/s.exec(message) ?? [];
      return from && text ? { from, text } : [];
    });
  };
}

/** Each page that loads signs in as `alice`, and joins both rooms. At `overlay` each has a window of its own. */
export async function startConverse(): Promise<Converse> {
  const { xmpp, http } = await startProsody(temporaryFolder('prosody'));
  const heard = await listenIn(xmpp);
  const settings = {
    assets_path: '/dist',
    websocket_url: `ws://127.0.0.1:${http}/xmpp-websocket`,
    discover_connection_methods: false,
    auto_login: true,
    jid: `alice@${HOST}`,
    password: PASSWORD,
    nickname: 'alice',
    auto_join_rooms: ROOMS,
    show_desktop_notifications: false,
  };
  const page = (
    view_mode: string,
  ): string => `<!doctype html><title>Converse</title><link rel=stylesheet href=/dist/converse.min.css><body class=converse-${view_mode}>
<script type=module>import converse from '/dist/converse.min.js'; converse.initialize(${JSON.stringify({ ...settings, view_mode })})</script>`;
  const file: Route = ({ path }, response) => {
    const name = join(DIST, path.replace(/^\/dist|\?.*/g, ''));
    response.end(existsSync(name) ? readFileSync(name) : undefined);
  };
  const pages: Record<string, Route> = { '/': page('fullscreen'), '/overlay': page('overlayed') };
  const { origin } = await servePages(new Proxy(pages, { get: (_, path: string) => pages[path] ?? file }));
  return { url: `${origin}/`, heard };
}
