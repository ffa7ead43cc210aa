#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { report } from './output.ts';
import { buildProgram } from './program.ts';

// `postern journal | head` closes the pipe early, which is no failure.
process.stdout.on('error', () => process.exit());

// The bridge and the MCP server idle all day, while V8's young generation would grow to suit a busy server.
setFlagsFromString('--semi-space-growth-factor=1');
try {
  // Inside Electron, which runs Claude Desktop's bundles, commander would guess another layout of the arguments.
  await (await buildProgram(process.argv[2])).parseAsync(process.argv, { from: 'node' });
} catch (error) {
  report(error);
  process.exitCode = 1;
}
