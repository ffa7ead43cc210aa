#!/usr/bin/env node
import { report } from './output.ts';
import { buildProgram } from './program.ts';

// `postern journal | head` closes the pipe early, which is no failure.
process.stdout.on('error', () => process.exit());

try {
  await (await buildProgram(process.argv[2])).parseAsync();
} catch (error) {
  report(error);
  process.exitCode = 1;
}
