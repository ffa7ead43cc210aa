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

const SPELLINGS = [
  ['`null` for an optional argument', 'Left out'],
  [
    '`""` or `[]`',
    'Left out, except where it has a meaning: a `value` of `fill`, the `text` of `dialog`, and in `draft` an empty `subject`, `body` or list. An empty `replace` in `fill` is refused unless the entry also has the key `at`',
  ],
  ["Gemini CLI's `wait_for_previous`", 'Left out'],
  ['`"500"`, `"true"`, or a list or object as JSON in a string', 'That value, unless the argument takes text'],
  ['One item for a list', 'A list of one'],
  ['`"enter"`, `"Reply_All"`', 'The named value, in any letter case'],
  ['`tab` beside a ref', 'Left out if the ref is in that tab, and otherwise refused'],
  ['`example.com/a`, `localhost:3000`', 'HTTPS, or HTTP on loopback'],
  ['An inline file with no `sha256` or `size`', 'They are computed. Those that are given are checked'],
  [
    "An option's label, or text to `find` or `wait` for",
    'It matches whatever its Unicode normal form, apostrophes, quotation marks or case. An exact label comes first',
  ],
];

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
    '## Arguments',
    'An argument that can mean only one thing is taken as meant, over MCP and from the shell alike. Any other unknown key is an error.',
    table(['Given', 'Read as'], SPELLINGS),
    '## Results',
    "A result is one text block, plus an image for `screenshot`. Its first line is compact JSON. Page content follows inside a boundary whose mark is random for each result. Some of a page's words stand in the JSON line, outside it; [SECURITY.md](../SECURITY.md#not-promised) lists them. Control characters, and anything like the boundary, are spelled as `\\u` escapes.",
    fenced('text', renderAnswer({ reply: SAMPLE }).replace(/(?<=untrusted-page )\w+/g, '7f3a9c')),
    'When a reply outlives its caller, the first line of that agent\'s next result has `late`: a list of `{"action","tab","outcome"}`.',
    "Assistants' clients cut a long result, so over MCP one past [`resultBytes`](limits.md) ends early with a `cursor` for the rest. A client that names itself as Claude, Codex, Gemini or OpenCode gets such parts whatever `max_bytes` it asks for, and OpenCode at most 2,000 lines. For those clients an overlong first line, such as the seal of a very long message, is shortened too, and its `cut` lists where. The owner still sees the whole message.",
    ...ACTION_NAMES.flatMap(sectionOf),
    '## Errors',
    'An error sets `isError` (`postern call` exits 1), and its first line is `{"error","message","next"}`.',
    table(
      ['Code', 'Usual next step'],
      Object.entries(NEXT_STEPS).map(([error, next]) => [code(error), next]),
    ),
  ];
}
