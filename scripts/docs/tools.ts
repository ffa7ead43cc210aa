import * as z from 'zod';
import { ACTION_NAMES, ACTIONS, type ActionName } from '../../actions/catalog.ts';
import { NEXT_STEPS } from '../../actions/errors.ts';
import { renderAnswer } from '../../cli/calls/render.ts';
import { code, fenced, table } from './markdown.ts';

type Schema = z.core.JSONSchema.JSONSchema;

const SAMPLE = {
  head: { tab: 't13', url: 'https://shop.example/cart', title: 'Cart', revision: 4 },
  page: 'heading "Your cart"\ne13k textbox "Coupon" value="SPRING"\ne13m button "Check out"',
};

function fieldsOf({ properties = {}, required = [] }: Schema): { name: string; schema: Schema; isRequired: boolean }[] {
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    schema: schema as Schema,
    isRequired: required.includes(name),
  }));
}

function typeOf(schema: Schema): string {
  if (schema.enum) return schema.enum.map((value) => code(String(value))).join(', ');
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(' or ');
  if (schema.type === 'array') return `array of ${typeOf(schema.items as Schema)}`;
  if (schema.type !== 'object') return String(schema.type);
  const fields = fieldsOf(schema).map(
    (field) => `${code(field.name + (field.isRequired ? '' : '?'))}: ${typeOf(field.schema)}`,
  );
  return `{${fields.join('; ')}}`;
}

function sectionOf(name: ActionName): string[] {
  const { description, version, args, result } = ACTIONS[name];
  const rows = fieldsOf(z.toJSONSchema(args, { io: 'input' })).map(({ name, schema, isRequired }) => [
    code(name),
    typeOf(schema) + (schema.description ? `. ${schema.description}` : ''),
    isRequired ? 'yes' : 'no',
  ]);
  const keys = fieldsOf(z.toJSONSchema(result, { io: 'input', unrepresentable: 'any' })).map(({ name }) => code(name));
  return [
    `## ${name}`,
    description,
    ...(rows.length > 0 ? [table(['Argument', 'Type', 'Required'], rows)] : []),
    `Version ${version}. The first line can hold ${keys.join(', ')}.`,
  ];
}

export function toolsPage(): string[] {
  return [
    '# Tools',
    "`postern mcp` serves these tools, and `postern call TOOL 'JSON'` runs one from a shell. [Limits](limits.md) gives every bound.",
    ACTION_NAMES.map((name) => `[${code(name)}](#${name})`).join(' · '),
    '## Results',
    "A result is one text block, plus an image for `screenshot`. Its first line is compact JSON. Page content follows inside a boundary whose mark is random for each result. Some of a page's words stand in the JSON line, outside it; [SECURITY.md](../SECURITY.md#not-promised) lists them. Control characters, and anything like the boundary, are spelled as `\\u` escapes.",
    fenced('text', renderAnswer({ reply: SAMPLE }).replace(/(?<=untrusted-page )\w+/g, '7f3a9c')),
    'When a reply outlives its caller, the first line of that agent\'s next result has `late`: a list of `{"action","tab","outcome"}`.',
    ...ACTION_NAMES.flatMap(sectionOf),
    '## Errors',
    'An error sets `isError` (`postern call` exits 1), and its first line is `{"error","message","next"}`. An unknown argument is an error.',
    table(
      ['Code', 'Usual next step'],
      Object.entries(NEXT_STEPS).map(([error, next]) => [code(error), next]),
    ),
  ];
}
