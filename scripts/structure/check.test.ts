import { expect, test } from 'vitest';
import { faultsIn } from './check.ts';

const W = 'extension/worker';
const faultsOf = (files) => faultsIn(new Map(Object.entries(files)));

test('imports that go downward, and chrome.* in the platform or in a comment, are no fault', () => {
  const files = {
    [`${W}/core/a.ts`]: "// chrome.tabs\nimport type { B } from '../platform/b.ts'; const NAMES = new Set(['x']);",
    [`${W}/platform/b.ts`]: "import { c } from '../../shared/c.ts'; export const b = () => chrome.tabs;",
    'extension/shared/c.ts': '',
  };
  expect(faultsOf(files)).toEqual([]);
});

test.each([
  [`${W}/core/a.ts`, '../tools/act/b.ts', 'tools/act is not below core'],
  [`${W}/core/a.ts`, '../features/b.ts', 'features is not below core'],
  [`${W}/state/a.ts`, '../main.ts', '. is not below state'],
  ['extension/page/input/a.ts', '../snapshot/b.ts', 'snapshot is not below input'],
  ['extension/page/input/a.ts', '../visibility/b.ts', 'import extension/page/visibility/index.ts'],
  ['extension/page/dom/a.ts', '../../worker/state/b.ts', 'extension/page may not import extension/worker'],
  [`${W}/owner/a.ts`, '../../page/dom/b.ts', 'extension/worker may not import extension/page'],
  ['extension/ui/popup/a.tsx', '../../worker/lib/b.ts', 'extension/ui may not import extension/worker'],
  ['extension/shared/a.ts', '../ui/common/b.ts', 'extension/shared may not import extension/ui'],
  ['authz/a.ts', '../bridge/b.ts', 'authz may not import bridge'],
  ['cli/a.ts', '../specs/b.ts', 'that is no part of the product'],
])('%s may not import %s, even for a type', (file, specifier, fault) => {
  const target = new URL(specifier, `file:///${file}`).pathname.slice(1);
  for (const code of ['import type { B } from', 'export { b } from']) {
    expect(faultsOf({ [file]: `${code} '${specifier}';`, [target]: '' })).toEqual([
      `${file} imports ${target}: ${fault}.`,
    ]);
  }
});

test('a cycle is a fault, within one folder too', () => {
  const files = { 'cli/a.ts': "import './b.ts';", 'cli/b.ts': "import type { A } from './a.ts';" };
  expect(faultsOf(files)).toEqual(['Import cycle: cli/a.ts → cli/b.ts → cli/a.ts']);
});

test.each([
  [`${W}/core/a.ts`, 'export const a = () => chrome.tabs.get(1);', 'platform/'],
  [`${W}/core/a.ts`, 'let count = 0;', 'holds state'],
  [`${W}/core/a.ts`, 'export const seen = new Map();', 'holds state'],
  [`${W}/core/a.ts`, 'start();', 'holds state'],
  [`${W}/tools/act/a.ts`, 'export const a = (tab) => tab.debugger.sendInput();', 'only core/input.ts'],
  [`${W}/tools/act/a.ts`, 'export const a = (tab) => tab.loadWithoutDebugger();', 'only core/input.ts'],
  [`${W}/tools/act/a.ts`, 'export const a = (context) => new Input(context, () => {});', 'core/operation.ts'],
  [`${W}/send/a.ts`, "export const a = (send) => send('Fetch.enable');", 'platform/network.ts'],
  [`${W}/tools/a.ts`, "export const a = (site) => site.mode === 'act';", 'only authz/'],
  [`${W}/stray/a.ts`, '', 'no level'],
  ['extension/page/seal/a.ts', 'export const a = (element) => element.checkVisibility();', 'named level'],
  ['authz/a.ts', 'export const a = () => Date.now();', 'no clock'],
  ['authz/a.ts', "import 'node:fs';", "Node's modules"],
  ['cli/a.ts', "import 'better-sqlite3';", 'only receipts'],
])('%s may not hold `%s`', (file, code, fault) => {
  expect(faultsOf({ [file]: code })).toEqual([expect.stringContaining(fault)]);
});
