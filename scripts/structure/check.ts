// Applies `rules.ts` to source files. Imports of types count like any other.
import { posix } from 'node:path';
import { parseSync } from 'oxc-parser';
import { LEVELS, MAY_IMPORT, PACKAGE_OWNERS, RESTRICTIONS, SINGLE_ENTRY, STATELESS, WITHOUT_NODE } from './rules.ts';

type Parsed = ReturnType<typeof parseSync>;

function isIn(file: string, paths: string[]): boolean {
  return paths.some((path) => file === path || file.startsWith(`${path}/`));
}

function longestIn(file: string, paths: string[]): string | undefined {
  return paths.filter((path) => isIn(file, [path])).sort((one, other) => other.length - one.length)[0];
}

function importsOf(file: string, source: string, { module }: Parsed): string[] {
  const specifiers = [
    ...module.staticImports.map(({ moduleRequest }) => moduleRequest.value),
    ...module.staticExports.flatMap(({ entries }) =>
      entries.flatMap(({ moduleRequest }) => moduleRequest?.value ?? []),
    ),
    ...module.dynamicImports.map(({ moduleRequest: { start, end } }) => source.slice(start + 1, end - 1)),
  ];
  return [...new Set(specifiers)].map((each) => (each.startsWith('.') ? posix.join(posix.dirname(file), each) : each));
}

/** Returns undefined for a file in a folder that has no level. */
function levelOf(part: string, file: string): { folder: string; level: number } | undefined {
  const levels = LEVELS[part] ?? [];
  const path = posix.relative(part, file);
  const folder = path.includes('/') ? longestIn(path, levels.flat()) : '.';
  const level = levels.findIndex((folders) => folder && folders.includes(folder));
  return folder && level >= 0 ? { folder, level } : undefined;
}

function faultOfImport(file: string, target: string, isSource: boolean): string | undefined {
  if (target.startsWith('node:') && isIn(file, WITHOUT_NODE)) return "it may not use Node's modules";
  const owners = PACKAGE_OWNERS[target];
  if (owners && !isIn(file, owners)) return `only ${owners.join(', ')} may`;
  if (isIn(target, ['specs', 'scripts'])) return 'that is no part of the product';
  if (!isSource) return undefined;
  const [part = '', targetPart = ''] = [file, target].map((each) => longestIn(each, Object.keys(MAY_IMPORT)));
  if (part !== targetPart)
    return MAY_IMPORT[part]?.includes(targetPart) ? undefined : `${part} may not import ${targetPart}`;
  const sealed = SINGLE_ENTRY.find((folder) => isIn(target, [folder]) && !isIn(file, [folder]));
  if (sealed && target !== `${sealed}/index.ts`) return `import ${sealed}/index.ts`;
  const [from, to] = [levelOf(part, file), levelOf(part, target)];
  return from && to && from.folder !== to.folder && from.level <= to.level
    ? `${to.folder} is not below ${from.folder}`
    : undefined;
}

/** A variable, a statement that runs on import, or a constant that starts out empty or is built with no arguments. */
function hasModuleState({ program }: Parsed): boolean {
  return program.body.some((statement) => {
    const node = statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement;
    if (node?.type !== 'VariableDeclaration') return node?.type === 'ExpressionStatement';
    return node.declarations.some(
      ({ init }) =>
        node.kind !== 'const' ||
        (init?.type === 'NewExpression' && init.arguments[0]?.type !== 'ArrayExpression') ||
        (init?.type === 'ArrayExpression' && init.elements.length === 0) ||
        (init?.type === 'ObjectExpression' && init.properties.length === 0),
    );
  });
}

function faultsOfCode(file: string, source: string, parsed: Parsed): string[] {
  const code = parsed.comments.reduceRight((text, { start, end }) => text.slice(0, start) + text.slice(end), source);
  const applies = ({ within, except }: typeof STATELESS): boolean => isIn(file, within) && !isIn(file, except);
  const part = longestIn(file, Object.keys(LEVELS));
  return [
    ...(part && !levelOf(part, file) ? ['its folder has no level'] : []),
    ...(applies(STATELESS) && hasModuleState(parsed) ? ['it holds state at the top of the module'] : []),
    ...RESTRICTIONS.filter((rule) => applies(rule) && rule.pattern.test(code)).map(({ why }) => why),
  ];
}

function cyclesIn(imports: Map<string, string[]>): string[] {
  const done = new Set<string>();
  function visit(file: string, path: string[]): string[] {
    if (path.includes(file)) return [`Import cycle: ${[...path.slice(path.indexOf(file)), file].join(' → ')}`];
    if (done.has(file)) return [];
    done.add(file);
    return (imports.get(file) ?? []).flatMap((target) => visit(target, [...path, file]));
  }
  return [...imports.keys()].flatMap((file) => visit(file, []));
}

/** `sources` has each file's text, by its path from the project's root. */
export function faultsIn(sources: Map<string, string>): string[] {
  const imports = new Map<string, string[]>();
  const faults = [...sources].flatMap(([file, source]) => {
    const parsed = parseSync(file, source);
    const targets = importsOf(file, source, parsed);
    imports.set(file, targets);
    const ofImports = targets.flatMap((target) => {
      const fault = faultOfImport(file, target, sources.has(target));
      return fault ? `${file} imports ${target}: ${fault}.` : [];
    });
    return [...ofImports, ...faultsOfCode(file, source, parsed).map((fault) => `${file}: ${fault}.`)];
  });
  return [...faults, ...cyclesIn(imports)];
}
