// The harness, for tests. Importing it ends all that a test file started once the file is over, passed or failed.
// A script outside vitest imports the single files and calls `cleanUp` itself.
import { afterAll } from 'vitest';
import { cleanUp } from './cleanup.ts';

export { until } from '../../cli/browser/until.ts';
export { inlineFile, parseResult, refIn, refOn, type TestAgent, type ToolResult } from './agent.ts';
export { type BrowserOptions, inTab, stopWorker, type TestBrowser } from './browser.ts';
export { cleanUp, defer, spawnTethered, temporaryFolder } from './cleanup.ts';
export { listen, makeCertificate, type PageServer, servePages } from './pages.ts';
export { CLI_ENTRY, EXTENSION_FOLDER, Postern, type Setup, startPaired } from './postern.ts';

afterAll(cleanUp);
