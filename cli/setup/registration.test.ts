import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { knownClients } from './clients.ts';
import { registrationIn } from './registration.ts';

const SERVER = { command: 'C:\\Program Files\\nodejs\\node.exe', args: ['/opt/pöstern "1"/main.js', 'mcp'] };
const clientNamed = (id) => knownClients().find((client) => client.id === id);

/** The edited file, after checking that a second run would leave it as it is. */
function registered(id, text, server = SERVER) {
  const { text: edited } = registrationIn(clientNamed(id), text, server);
  expect(registrationIn(clientNamed(id), edited, server)).toEqual({ state: 'current' });
  return edited;
}

function isSubsequence(part, whole) {
  let at = 0;
  for (const character of whole) if (part.startsWith(character, at)) at += character.length;
  return at === part.length;
}

describe('JSON', () => {
  const OTHER = '"other": { "command": "x", "args": ["// not a comment"] }';
  const FILES = {
    empty: '',
    'only a comment': '// nothing yet',
    'an empty object': '{}',
    'one line': `{"mcpServers":{${OTHER}},"big":12345678901234567890}`,
    'a byte-order mark': `\ufeff{\n  "mcpServers": {\n    ${OTHER}\n  }\n}\n`,
    CRLF: `{\r\n\t"mcpServers": {\r\n\t\t${OTHER}\r\n\t}\r\n}\r\n`,
    comments: `// top\n{ // brace\n  "mcpServers": { /* mine */ // too\n    ${OTHER} // last\n  }\n}`,
    'trailing commas': `{\n  "a": [1,],\n  "mcpServers": {\n    ${OTHER},\n  },\n}`,
    'a section with only a comment': '{\n  "mcpServers": {\n    // none\n  }\n}',
    'a comment that spans lines': '{ /* one\ntwo */ "theme": "dark" }',
    'the section twice': `{"mcpServers": {}, "mcpServers": {${OTHER}}}`,
  };

  test.each(Object.entries(FILES))('a file with %s only gains the entry', (_name, text) => {
    const edited = registered('claude-desktop', text);
    const before = parseJsonc(text.replace('\ufeff', '')) ?? {};
    const errors = [];
    const after = parseJsonc(edited.replace('\ufeff', ''), errors, { allowTrailingComma: true });
    expect(errors).toEqual([]);
    expect(after).toEqual({ ...before, mcpServers: { ...before.mcpServers, postern: SERVER } });
    expect(isSubsequence(text, edited)).toBe(true);
    expect(edited.startsWith('\ufeff')).toBe(text.startsWith('\ufeff'));
    if (text.includes('\r\n')) expect(edited).not.toMatch(/[^\r]\n|^ /m);
  });

  test('comments stay beside what they are about, and plain JSON stays plain', () => {
    expect(registered('gemini', FILES.comments)).toContain(`"mcpServers": { /* mine */ // too\n    "postern": {\n`);
    expect(registered('gemini', FILES.comments)).toContain(`${OTHER} // last`);
    expect(JSON.parse(registered('gemini', FILES['one line'])).mcpServers.postern).toEqual(SERVER);
  });

  test("an old entry is pointed here, and keeps the owner's options", () => {
    const old = `{"mcpServers": {"postern": {
      "command": "/old/node", // mine
      "args": ["/old/main.js", "mcp", "--agent", "me"], "env": {"A": "1"}, "timeout": 5}}}`;
    const edited = registered('gemini', old, { ...SERVER, env: { POSTERN_HOME: '/state' } });
    expect(edited).toContain('// mine');
    expect(parseJsonc(edited).mcpServers.postern).toEqual({
      command: SERVER.command,
      args: [...SERVER.args, '--agent', 'me'],
      env: { A: '1', POSTERN_HOME: '/state' },
      timeout: 5,
    });
  });

  test("an entry of the owner's own making is left alone", () => {
    const text = '{"mcpServers": {"postern": {"command": "ssh", "args": ["laptop", "postern", "mcp"]}}}';
    expect(registrationIn(clientNamed('cursor'), text, SERVER)).toEqual({ state: 'custom' });
  });

  test.each([
    ['{\n"mcpServers": {\n"a": }}', 'has a syntax error on line 3'],
    ['{"a": 1} {"b": 2}', 'has a syntax error on line 1'],
    ['[]', 'does not hold a JSON object'],
    ['{"mcpServers": []}', 'holds something unexpected under "mcpServers"'],
  ])('%j is refused', (text, problem) => {
    expect(() => registrationIn(clientNamed('cursor'), text, SERVER)).toThrow(problem);
  });
});

describe('TOML', () => {
  const OTHER = '# mine\nmodel = "x" # too\n\n[mcp_servers.other]\ncommand = "/old/node"\nargs = ["a"]';
  const parse = (text) => structuredClone(parseToml(text.replace('\ufeff', '')));

  test.each(['', OTHER, `\ufeff${OTHER}\n`, `${OTHER}\n`.replaceAll('\n', '\r\n')])('%j gains a table', (text) => {
    const edited = registered('codex', text);
    expect(edited.startsWith(text)).toBe(true);
    expect(parse(edited).mcp_servers.postern).toEqual(SERVER);
    if (text.includes('\r\n')) expect(edited).not.toMatch(/[^\r]\n/);
  });

  test.each([
    `${OTHER}\n[mcp_servers.postern] # kept\ncommand = '/old/node'\nargs = [\n  "/old#/main.js",\n  "mcp",\n]\n[z]\ny = 1\n`,
    `${OTHER}\n[mcp_servers."postern"]\ncommand = "node" # kept\n[mcp_servers.postern.env]\nPOSTERN_HOME = "/old"\n`,
    '[mcp_servers]\npostern = { command = "node", args = ["/old/main.js", "mcp"] } # kept\n',
    'mcp_servers = { other = { command = "x" } } # kept\n',
  ])('%j is updated in place', (text) => {
    const server = { ...SERVER, env: { POSTERN_HOME: '/state' } };
    const edited = registered('codex', text, server);
    expect(edited).toContain('# kept');
    expect(parse(edited)).toEqual({ ...parse(text), mcp_servers: { ...parse(text).mcp_servers, postern: server } });
  });

  test('a broken file is refused', () => {
    expect(() => registrationIn(clientNamed('codex'), 'a = 1\n[b\n', SERVER)).toThrow('has a syntax error on line 2');
  });
});
