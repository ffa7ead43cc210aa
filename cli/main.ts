#!/usr/bin/env node
import { keepSmall } from '../bridge/footprint.ts';
import { report } from './output.ts';
import { buildProgram } from './program.ts';

// `postern journal | head` closes the pipe early, which is no failure.
process.stdout.on('error', () => process.exit());

keepSmall();
try {
  await (await buildProgram(process.argv[2])).parseAsync();
} catch (error) {
  report(error);
  process.exitCode = 1;
}
