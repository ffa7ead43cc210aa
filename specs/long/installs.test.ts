// The documented installs on each Node and on npm 12, and the files that only their makers' tools can judge.
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { CHECKOUT } from '../package/build-copy.ts';
import { pack, snapshotRepository } from '../package/repository.ts';
import { npmEnv, succeed } from '../package/run.ts';
import { connectAgent } from '../support/agent.ts';
import { Postern, temporaryFolder } from '../support/index.ts';

const QUIET = ['--no-audit', '--no-fund', '--prefer-offline'];
/** node-gyp fails at its first step, as it does with no Python. */
const NO_COMPILER = { NODE_GYP_FORCE_PYTHON: 'false', CC: 'false', CXX: 'false' };
const tools = temporaryFolder('tools');
const binOf = (name) => join(tools, name, 'bin');
const pathWith = (node) => binOf(node) + delimiter + process.env.PATH;
let repository, tarball;

beforeAll(async () => {
  const wanted = { 20: 'nodejs=20', 22: 'nodejs=22', 24: 'nodejs=24', lint: 'actionlint' };
  for (const [name, spec] of Object.entries(wanted)) {
    await succeed([
      'micromamba',
      'create',
      '-y',
      '-p',
      join(tools, name),
      '-c',
      'conda-forge',
      '--override-channels',
      spec,
    ]);
  }
  await succeed(['npm', 'install', ...QUIET, '--prefix', tools, 'npm@12', '@anthropic-ai/mcpb@2'], { env: npmEnv() });
  repository = await snapshotRepository();
  tarball = await pack(repository);
});

const NPMS = [
  { name: "Node 22's own npm", node: '22', first: binOf('22') },
  { name: 'npm 12', node: '24', first: join(tools, 'node_modules/.bin') },
];

async function expectDemo(command, node) {
  const user = { env: { ...new Postern().env, PATH: pathWith(node) } };
  expect(await succeed(['node', '--version'], user)).toMatch(`v${node}.`);
  expect(await succeed([command, 'demo', '--headless'], user)).toContain('exactly 1 message');
}

test('the tarball runs the demo on Node 20, and after an upgrade to 22', async () => {
  const prefix = temporaryFolder('global');
  const env = { ...npmEnv(), PATH: pathWith('20'), npm_config_nodedir: join(tools, '20'), CFLAGS: '-O0', JOBS: 'max' };
  await succeed(['npm', 'install', ...QUIET, '--global', '--prefix', prefix, tarball], { cwd: prefix, env });
  for (const node of ['20', '22']) await expectDemo(join(prefix, 'bin/postern'), node);
});

describe.each(NPMS)('with no compiler, $name', ({ node, first }) => {
  const env = { ...npmEnv(), ...NO_COMPILER, PATH: first + delimiter + pathWith(node) };
  const npm = (args, cwd) => succeed(['npm', ...args, ...QUIET], { cwd, env });

  test('installs the tarball, which runs the demo there and on Node 24', async () => {
    const prefix = temporaryFolder('global');
    await npm(['install', '--global', '--prefix', prefix, tarball], prefix);
    for (const each of new Set([node, '24'])) await expectDemo(join(prefix, 'bin/postern'), each);
  });

  test('installs a clone, whose lock file will serve the next install too', async () => {
    const [clone, prefix] = [temporaryFolder('clone'), temporaryFolder('global')];
    await succeed(['git', 'clone', repository, clone]);
    await npm(['install'], clone);
    await succeed(['npm', 'link'], { cwd: clone, env: { ...env, npm_config_prefix: prefix } });
    await expectDemo(join(prefix, 'bin/postern'), node);
    expect(await succeed(['git', 'diff', 'package-lock.json'], { cwd: clone })).not.toMatch(/^-.*gypfile/m);
  });

  test('installs a git URL', async () => {
    const cwd = temporaryFolder('project');
    writeFileSync(join(cwd, 'package.json'), '{"private":true}');
    await npm(['install', '--allow-git=root', `git+${pathToFileURL(repository)}`], cwd);
    await expectDemo(join(cwd, 'node_modules/.bin/postern'), node);
  });
});

test("the MCP bundle passes its makers' validator, and serves from the command in its manifest", async () => {
  const [mcpb, folder] = [join(tools, 'node_modules/.bin/mcpb'), join(temporaryFolder('bundle'), 'unpacked')];
  mkdirSync(folder);
  await succeed([mcpb, 'unpack', join(CHECKOUT, 'dist/postern.mcpb'), folder]);
  expect(await succeed([mcpb, 'validate', join(folder, 'manifest.json')])).toContain('validation passes');
  const { command, args } = (await import(join(folder, 'manifest.json'))).server.mcp_config;
  const filled = args.map((arg) => arg.replace(/\$\{__dirname\}/, folder));
  const agent = await connectAgent([join(binOf('22'), command), ...filled], new Postern().env);
  expect(await agent.must('artifacts')).toMatchObject({ artifacts: [] });
});

test('the workflow passes actionlint', async () => {
  expect(await succeed([join(binOf('lint'), 'actionlint'), '.github/workflows/test.yml'], { cwd: CHECKOUT })).toBe('');
});
