import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { findProgram } from '../programs.ts';
import { readConfig } from './config-file.ts';
import { ConfigText } from './config-text.ts';

/** How a client starts `postern mcp`. */
export interface Server {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

export interface Client {
  id: string;
  name: string;
  /** Its configuration for the user, across projects. */
  file: string;
  /** The key under which that file lists MCP servers. */
  section: string;
  isInstalled: boolean;
  entryFor(server: Server): Record<string, unknown>;
  /** What else its user must know. */
  note?: string;
}

const CODEX_NOTE = `Codex asks before each Postern tool that acts, and \`codex exec\` cancels those calls. To leave the asking to Postern, add this to mcp_servers.postern in its config.toml:
default_tools_approval_mode = "approve"
A send still waits for your "Approve and send".`;

const plain = (server: Server): Record<string, unknown> => ({ ...server });
const typed = (server: Server): Record<string, unknown> => ({ type: 'stdio', ...server });

function openCodeEntry({ command, args, env }: Server): Record<string, unknown> {
  return { type: 'local', command: [command, ...args], ...(env && { environment: env }) };
}

/** Installed as an MSIX package, Claude Desktop sees a private copy of `%APPDATA%`, and reads its file from there. */
function packagedClaudeFolder(localAppData: string): string | undefined {
  const packages = join(localAppData, 'Packages');
  return (existsSync(packages) ? readdirSync(packages) : [])
    .filter((name) => name.startsWith('Claude_'))
    .map((name) => join(packages, name, 'LocalCache', 'Roaming', 'Claude'))
    .find(existsSync);
}

function namesPostern(file: string): boolean {
  try {
    return new ConfigText(file, readConfig(file)).get(['servers', 'postern']) !== undefined;
  } catch {
    return false;
  }
}

export function knownClients({ env, platform }: Pick<NodeJS.Process, 'env' | 'platform'> = process): Client[] {
  const home = homedir();
  const xdgConfig = env.XDG_CONFIG_HOME || join(home, '.config');
  const appData =
    platform === 'win32'
      ? env.APPDATA || join(home, 'AppData', 'Roaming')
      : platform === 'darwin'
        ? join(home, 'Library', 'Application Support')
        : xdgConfig;
  /** A client counts as installed once it has made its folder, or if its command is on PATH. */
  const at = (folder: string, name: string, program?: string): Pick<Client, 'file' | 'isInstalled'> => ({
    file: join(folder, name),
    isInstalled: existsSync(folder) || Boolean(program && findProgram(program)),
  });

  const claudeFile = join(env.CLAUDE_CONFIG_DIR || home, '.claude.json');
  const hasClaude = [claudeFile, join(home, '.claude')].some(existsSync) || Boolean(findProgram('claude'));
  const packagedClaude = platform === 'win32' && env.LOCALAPPDATA && packagedClaudeFolder(env.LOCALAPPDATA);
  const openCode = join(xdgConfig, 'opencode');
  const openCodeName = existsSync(join(openCode, 'opencode.jsonc')) ? 'opencode.jsonc' : 'opencode.json';
  // Every VS Code reads its own file. The newer, portable one is taken once Copilot has made its folder, unless that
  // would leave Postern in both.
  const ownFile = { section: 'servers', ...at(join(appData, 'Code', 'User'), 'mcp.json', 'code') };
  const portable = { section: 'mcpServers', ...at(env.COPILOT_HOME || join(home, '.copilot'), 'mcp-config.json') };
  const places = {
    claudeCode: { file: claudeFile, isInstalled: hasClaude },
    claudeDesktop: at(packagedClaude || join(appData, 'Claude'), 'claude_desktop_config.json'),
    cursor: at(join(home, '.cursor'), 'mcp.json', 'cursor'),
    vsCode:
      (portable.isInstalled || env.COPILOT_HOME) && !namesPostern(ownFile.file)
        ? { ...portable, isInstalled: portable.isInstalled || ownFile.isInstalled }
        : ownFile,
    codex: at(env.CODEX_HOME || join(home, '.codex'), 'config.toml', 'codex'),
    gemini: at(join(env.GEMINI_CLI_HOME || home, '.gemini'), 'settings.json', 'gemini'),
    openCode: at(openCode, openCodeName, 'opencode'),
  };
  return [
    { id: 'claude-code', name: 'Claude Code', section: 'mcpServers', entryFor: typed, ...places.claudeCode },
    { id: 'claude-desktop', name: 'Claude Desktop', section: 'mcpServers', entryFor: plain, ...places.claudeDesktop },
    { id: 'cursor', name: 'Cursor', section: 'mcpServers', entryFor: typed, ...places.cursor },
    { id: 'vscode', name: 'VS Code', entryFor: typed, ...places.vsCode },
    { id: 'codex', name: 'Codex', section: 'mcp_servers', entryFor: plain, note: CODEX_NOTE, ...places.codex },
    { id: 'gemini', name: 'Gemini CLI', section: 'mcpServers', entryFor: plain, ...places.gemini },
    { id: 'opencode', name: 'OpenCode', section: 'mcp', entryFor: openCodeEntry, ...places.openCode },
  ];
}
