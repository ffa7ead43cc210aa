// All that an agent or a script can name: tools, arguments, their choices, commands and flags.
import type { TestAgent } from '../support/agent.ts';
import type { Postern } from '../support/postern.ts';

interface Schema {
  enum?: unknown[];
  properties?: Record<string, Schema>;
  items?: Schema;
  anyOf?: Schema[];
}

function namesInSchema(path: string, { enum: choices = [], properties = {}, items, anyOf = [] }: Schema): string[] {
  return [
    path,
    ...choices.map((choice) => `${path}=${choice}`),
    ...Object.entries(properties).flatMap(([key, inner]) => namesInSchema(`${path}.${key}`, inner)),
    ...[...anyOf, ...(items ? [items] : [])].flatMap((inner) => namesInSchema(path, inner)),
  ];
}

/** Follows `--help` down through every subcommand. */
async function namesInHelp(postern: Postern, words: string[]): Promise<string[]> {
  const command = ['postern', ...words].join(' ');
  const names = [command];
  for (const section of (await postern.cli(...words, '--help')).split('\n\n')) {
    const terms = [...section.matchAll(/^ {2}(?:-\w, )?([\w-]+)/gm)].map(([, term = '']) => term);
    if (section.startsWith('Options:')) names.push(...terms.map((flag) => `${command} ${flag}`));
    // At the top, commands stand under headings of their own.
    else if (words.length === 0 || section.startsWith('Commands:')) {
      for (const term of terms.filter((each) => each !== 'help')) {
        names.push(...(await namesInHelp(postern, [...words, term])));
      }
    }
  }
  return names;
}

export async function publicNames(postern: Postern, { client }: TestAgent): Promise<string[]> {
  const { tools } = await client.listTools();
  const ofTools = tools.flatMap(({ name, inputSchema }) => namesInSchema(name, inputSchema));
  return [...new Set([...ofTools, ...(await namesInHelp(postern, []))])];
}
