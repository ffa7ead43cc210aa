import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { lexer, walkTokens } from 'marked';
import { expect, test } from 'vitest';
import { generatedPages } from '../../scripts/docs/pages.ts';
import { CHECKOUT } from '../package/build-copy.ts';

const read = (file) => readFileSync(join(CHECKOUT, file), 'utf8').replaceAll('\r\n', '\n');

function tokensIn(page, ...types) {
  const found = [];
  walkTokens(lexer(read(page)), (token) => void (types.includes(token.type) && found.push(token)));
  return found;
}

/** As GitHub makes them. */
function anchorsIn(page) {
  return tokensIn(page, 'heading').map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

function leadsSomewhere(page, href) {
  const [path, anchor] = href.split('#');
  const target = path ? join(dirname(page), path) : page;
  return existsSync(join(CHECKOUT, target)) && (!anchor || anchorsIn(target).includes(anchor));
}

test('the generated pages match the source (run `npm run docs` if not)', async () => {
  for (const { file, text } of await generatedPages()) {
    expect(readFileSync(file, 'utf8').replaceAll('\r\n', '\n'), file.pathname).toBe(text);
  }
});

test('every link between pages leads somewhere', () => {
  const pages = ['.', 'docs', 'specs'].flatMap((folder) =>
    readdirSync(join(CHECKOUT, folder))
      .filter((name) => name.endsWith('.md'))
      .map((name) => join(folder, name)),
  );
  const broken = pages.flatMap((page) =>
    tokensIn(page, 'link', 'image')
      .filter(({ href }) => !URL.canParse(href) && !leadsSomewhere(page, href))
      .map(({ href }) => `${page}: ${href}`),
  );
  expect(broken).toEqual([]);
});

test('each permission of the extension has its reason in the docs', () => {
  const { permissions, host_permissions } = JSON.parse(read('extension/manifest.json'));
  const explained = tokensIn('docs/permissions.md', 'table').flatMap(({ rows }) => rows.map(([first]) => first.text));
  for (const name of [...permissions, ...host_permissions.map((pattern) => new URL(pattern).host)]) {
    expect(explained.join(' ')).toContain(`\`${name}\``);
  }
});

test('each promise links one source file and one test', () => {
  const promises = tokensIn('SECURITY.md', 'table').filter(({ header }) => header[0].text === 'Promise');
  expect(promises).not.toEqual([]);
  for (const [promise, ...cells] of promises.flatMap(({ rows }) => rows)) {
    const links = cells.map(({ tokens }) => tokens.map(({ href }) => href));
    const [source, suite] = [/^(?!specs\/)[\w/-]+\.tsx?$/, /\.test\.ts$/].map((path) => expect.stringMatching(path));
    expect(links, promise.text).toEqual([[source], [suite]]);
  }
});

test('the files that keep a send to one approved activation stay under 1,500 lines', () => {
  const { rows } = tokensIn('docs/architecture.md', 'table').find(({ header }) => header[2]?.text === 'Look for');
  const files = rows.flatMap(([, { tokens }]) => tokens.flatMap(({ href }) => (href ? join('docs', href) : [])));
  expect(files).toContain(join('extension/worker/core/dispatch.ts'));
  expect(files.map(read).join('').split('\n').length).toBeLessThanOrEqual(1500);
});
