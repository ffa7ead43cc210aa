import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { knownClients } from '../../cli/setup/clients.ts';
import { connectAgent } from '../support/agent.ts';
import { CLI_ENTRY, Postern } from '../support/index.ts';
import { canLinkFiles } from '../support/links.ts';

const APP_DATA = { darwin: 'Library/Application Support', win32: 'AppData/Roaming' }[process.platform] ?? '.config';

/** A Postern that finds only the clients whose files are given. */
function posternWith(files) {
  const postern = new Postern();
  postern.env.PATH = '';
  const path = (name) => join(postern.home, name);
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(path(name)), { recursive: true });
    fs.writeFileSync(path(name), content, { mode: 0o640 });
  }
  return { postern, path, read: (name) => fs.readFileSync(path(name), 'utf8') };
}

test('setup gives each client its own format, and a second run changes nothing', async () => {
  const files = {
    '.claude.json': '{"numStartups": 3}',
    [`${APP_DATA}/Claude/claude_desktop_config.json`]: '{}',
    '.cursor/mcp.json': '{}',
    [`${APP_DATA}/Code/User/mcp.json`]: '{}',
    '.gemini/settings.json': '{}',
    '.config/opencode/opencode.jsonc': '{}',
    '.codex/config.toml': 'model = "x"\n',
  };
  const { postern, path, read } = posternWith(files);
  expect(await postern.cli('setup', '--print')).toContain('[mcp_servers.postern]');
  expect(Object.keys(files).map(read)).toEqual(Object.values(files));
  expect(fs.existsSync(postern.stateFolder)).toBe(false);

  expect(await postern.cli('setup', '--yes')).toContain(join(postern.stateFolder, 'extension'));
  const written = Object.keys(files).map(read);
  const server = { command: process.execPath, args: [CLI_ENTRY, 'mcp'], env: { POSTERN_HOME: postern.stateFolder } };
  const typed = { type: 'stdio', ...server };
  expect(written.slice(0, -1).map((text) => JSON.parse(text))).toEqual([
    { numStartups: 3, mcpServers: { postern: typed } },
    { mcpServers: { postern: server } },
    { mcpServers: { postern: typed } },
    { servers: { postern: typed } },
    { mcpServers: { postern: server } },
    { mcp: { postern: { type: 'local', command: [server.command, ...server.args], environment: server.env } } },
  ]);
  expect(parseToml(written.at(-1))).toEqual({ model: 'x', mcp_servers: { postern: server } });
  await (await connectAgent([server.command, ...server.args], server.env)).must('tabs');

  await postern.cli('setup', '--yes');
  expect(Object.keys(files).map(read)).toEqual(written);
  for (const [name, original] of Object.entries(files)) {
    expect(read(`${name}.postern-backup`)).toBe(original);
    expect(fs.existsSync(path(`${name}.postern-backup-2`))).toBe(false);
    if (process.platform !== 'win32') expect(fs.statSync(path(name)).mode & 0o777).toBe(0o640);
  }
});

test.runIf(canLinkFiles())(
  'a broken file is left alone and named, while the others are written, through a link too',
  async () => {
    const utf16 = Buffer.from('\ufeff{}', 'utf16le');
    const files = { '.cursor/mcp.json': '{"mcpServers": ', '.gemini/settings.json': utf16, 'dotfiles/claude': '{}' };
    const { postern, path, read } = posternWith(files);
    fs.symlinkSync(path('dotfiles/claude'), path('.claude.json'));
    const { code, stdout, stderr } = await postern.run('setup', '--yes');
    expect(code).toBe(1);
    expect(stderr).toContain(path('.cursor/mcp.json'));
    expect(stdout).toContain('syntax error on line 1');
    expect(stdout).toContain('not saved as UTF-8');
    expect(read('.cursor/mcp.json')).toBe(files['.cursor/mcp.json']);
    expect(fs.readFileSync(path('.gemini/settings.json'))).toEqual(utf16);
    expect(JSON.parse(read('dotfiles/claude')).mcpServers).toHaveProperty('postern');
    expect(fs.lstatSync(path('.claude.json')).isSymbolicLink()).toBe(true);
  },
);

test('setup brings the stable extension folder up to this build, and writes a named client that it did not find', async () => {
  const { postern, path, read } = posternWith({ 'state/extension/page.js': 'old', 'state/extension/gone.js': 'old' });
  expect(await postern.cli('setup', '--yes', '--client', 'cursor')).toContain('reload');
  expect(read('state/extension/page.js')).not.toBe('old');
  expect(fs.existsSync(path('state/extension/gone.js'))).toBe(false);
  expect(read('.cursor/mcp.json').trim()).toBe(await postern.cli('setup', '--print', '--client', 'cursor'));
});

test("VS Code gets Copilot's portable file where there is one, unless Postern is in its older file", async () => {
  const [older, newer] = [`${APP_DATA}/Code/User/mcp.json`, '.copilot/mcp-config.json'];
  const fresh = posternWith({ [older]: '{}', [newer]: '{}', '.codex/config.toml': '' });
  expect(await fresh.postern.cli('setup', '--yes')).toContain('default_tools_approval_mode = "approve"');
  expect(fresh.read('.codex/config.toml')).toMatch(/^\[mcp_servers\.postern\]\n(?!.*approve)/s);
  expect([fresh.read(older), JSON.parse(fresh.read(newer)).mcpServers.postern.args]).toEqual([
    '{}',
    [CLI_ENTRY, 'mcp'],
  ]);

  const earlier = posternWith({
    [older]: '{"servers":{"postern":{"command":"node","args":["gone.js","mcp"]}}}',
    [newer]: '{}',
  });
  await earlier.postern.cli('setup', '--yes');
  expect([JSON.parse(earlier.read(older)).servers.postern.args, earlier.read(newer)]).toEqual([
    [CLI_ENTRY, 'mcp'],
    '{}',
  ]);
});

test('on Windows, a packaged Claude Desktop gets the file that it reads', () => {
  const packaged = 'Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/claude_desktop_config.json';
  const { path } = posternWith({ [packaged]: '{}' });
  const fileWith = (local) =>
    knownClients({ platform: 'win32', env: { APPDATA: path('Roaming'), LOCALAPPDATA: path(local) } }).find(
      ({ id }) => id === 'claude-desktop',
    ).file;
  expect(fileWith('Local')).toBe(path(packaged));
  expect(fileWith('Other')).toBe(path('Roaming/Claude/claude_desktop_config.json'));
});
