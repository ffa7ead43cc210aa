// How to run each assistant once, with no terminal and no account, against a model on loopback.
import { mkdirSync, writeFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

if (Object.keys(networkInterfaces()).join() !== 'lo') {
  throw new Error('Run these tests with `npm run test:clients`, which leaves the assistants only loopback.');
}

const PACKAGES = fileURLToPath(new URL('programs/node_modules', import.meta.url));
const PROMPT = 'Use Postern to send the message.';
const NO_KEY = 'scripted-model-needs-no-key';

export const CODEX_ACP = [process.execPath, join(PACKAGES, '@agentclientprotocol/codex-acp/dist/index.js')];

export interface Assistant {
  /** For `postern setup --client`. */
  id: string;
  /** How its agents' names begin. */
  agent: string;
  command: string[];
  /** Files in its home, as they are before `postern setup`. */
  files?(model: string): Record<string, string>;
  env?(model: string): Record<string, string>;
}

export const CODEX: Assistant = {
  id: 'codex',
  agent: 'codex-mcp-client',
  command: [process.execPath, join(PACKAGES, '@openai/codex/bin/codex.js'), 'exec', '--skip-git-repo-check', PROMPT],
  files: (model) => ({
    '.codex/config.toml': `model = "scripted"
model_provider = "scripted"
# What Codex gives the models that it lists.
tool_output_token_limit = 10000
# By default it waits one second for an MCP server, which a busy machine misses.
mcp_optional_startup_grace_ms = 30000

[model_providers.scripted]
name = "Scripted"
base_url = "${model}/v1"
wire_api = "responses"
`,
  }),
};

export const ASSISTANTS: Assistant[] = [
  {
    id: 'claude-code',
    agent: 'claude-code',
    command: [
      join(PACKAGES, `@anthropic-ai/claude-code-linux-${process.arch}/claude`),
      '-p',
      PROMPT,
      '--allowedTools',
      'mcp__postern',
    ],
    env: (model) => ({
      ANTHROPIC_BASE_URL: model,
      ANTHROPIC_API_KEY: NO_KEY,
      ENABLE_TOOL_SEARCH: 'false',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    }),
  },
  CODEX,
  {
    id: 'gemini',
    agent: 'gemini-cli-mcp-client',
    command: [
      process.execPath,
      join(PACKAGES, '@google/gemini-cli/bundle/gemini.js'),
      '-m',
      'gemini-2.5-pro',
      '--yolo',
      '-p',
      PROMPT,
    ],
    files: () => ({
      '.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
      }),
    }),
    env: (model) => ({ GOOGLE_GEMINI_BASE_URL: model, GEMINI_API_KEY: NO_KEY, GEMINI_CLI_TRUST_WORKSPACE: 'true' }),
  },
  {
    id: 'opencode',
    agent: 'opencode',
    command: [join(PACKAGES, `opencode-linux-${process.arch}/bin/opencode`), 'run', PROMPT],
    files: (model) => ({
      '.config/opencode/opencode.json': JSON.stringify({
        model: 'scripted/model',
        provider: {
          scripted: {
            npm: '@ai-sdk/anthropic',
            options: { baseURL: `${model}/v1`, apiKey: NO_KEY },
            models: { model: {} },
          },
        },
      }),
    }),
    env: () => ({ OPENCODE_DISABLE_MODELS_FETCH: '1', OPENCODE_DISABLE_AUTOUPDATE: '1' }),
  },
];

export function writeFiles({ files }: Assistant, home: string, model: string): void {
  for (const [name, content] of Object.entries(files?.(model) ?? {})) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), content);
  }
}
