import { defineConfig } from 'vitest/config';

const MINUTE = 60_000;

/** Time-outs only end a hung test; no test asserts on speed. */
function suite(name: string, include: string[], timeout: number) {
  return { test: { name, include, exclude: ['**/node_modules/**'], testTimeout: timeout, hookTimeout: timeout } };
}

export default defineConfig({
  test: {
    maxWorkers: 2,
    expect: { poll: { timeout: 20_000, interval: 25 } },
    projects: [
      suite('unit', ['{actions,authz,receipts,bridge,extension,cli,scripts}/**/*.test.ts'], MINUTE),
      suite('node', ['specs/node/**/*.test.ts'], MINUTE),
      suite('promises', ['specs/promises/**/*.test.ts'], 2 * MINUTE),
      suite('browser', ['specs/browser/**/*.test.ts'], 2 * MINUTE),
      suite('real', ['specs/real/**/*.test.ts'], 3 * MINUTE),
      suite('apps', ['specs/apps/*.test.ts'], 5 * MINUTE),
      suite('clients', ['specs/clients/*.test.ts'], 5 * MINUTE),
      suite('package', ['specs/package/**/*.test.ts'], 10 * MINUTE),
      suite('long', ['specs/long/**/*.test.ts'], 120 * MINUTE),
    ].map((project) => ({ extends: true, ...project })),
  },
});
