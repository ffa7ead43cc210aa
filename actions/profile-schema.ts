import * as z from 'zod';
import { type SiteProfile, siteProfileSchema, type ValueHook } from './profile.ts';

export type Path = readonly (string | number)[];
type Rule = z.core.JSONSchema.JSONSchema;

/** A value in a profile, with the part of the JSON Schema that describes it. */
export interface Part {
  path: Path;
  value: unknown;
  rule: Rule;
}

/** What `docs/site-profile.schema.json` holds. */
export function profileJsonSchema(): Rule {
  return { title: 'Postern site profile', ...z.toJSONSchema(siteProfileSchema, { io: 'input' }) };
}

function* walk(path: Path, value: unknown, given: Rule): Generator<Part> {
  const members: Record<string, unknown> = Object(value);
  const rule =
    given.oneOf?.find((choice) => (choice.properties?.type as Rule)?.const === members.type) ??
    given.anyOf?.find(({ type }) => type === typeof value) ??
    given;
  yield { path, value, rule };
  if (Array.isArray(value) && rule.items) {
    for (const [index, item] of value.entries()) yield* walk([...path, index], item, rule.items as Rule);
  } else if (value && typeof value === 'object') {
    const entries = rule.propertyNames
      ? Object.keys(value).map((key) => [key, rule.additionalProperties] as const)
      : [];
    for (const [key, inner] of [...Object.entries(rule.properties ?? {}), ...entries]) {
      yield* walk([...path, key], members[key], inner as Rule);
    }
  }
}

/** Every value that the schema knows of, absent ones included. The profile need not be valid. */
export function partsOf(profile: unknown): Part[] {
  return [...walk([], profile, profileJsonSchema())];
}

export function selectorsOf(profile: unknown): { path: Path; selector: string }[] {
  return partsOf(profile).flatMap(({ path, value, rule }) =>
    rule.format === 'css-selector' && typeof value === 'string' && value ? { path, selector: value } : [],
  );
}

/** `controls.sending[2]` */
export function nameOfPath(path: Path): string {
  return path.map((key, index) => (typeof key === 'number' ? `[${key}]` : index > 0 ? `.${key}` : key)).join('');
}

/** A selector, or a rule for reading a value, with its place in the profile. */
export interface Hook {
  name: string;
  finder: string | ValueHook;
}

export function hooksOf(profile: SiteProfile): Hook[] {
  const hooks: Hook[] = [];
  for (const { path, value, rule } of partsOf(profile)) {
    const name = nameOfPath(path);
    const isHook = rule.format === 'css-selector' || rule.properties?.in !== undefined;
    const isInLast = name === `${hooks.at(-1)?.name}.selector`;
    if (isHook && value !== undefined && !isInLast && path[0] !== 'fallbacks')
      hooks.push({ name, finder: value as Hook['finder'] });
  }
  return hooks;
}
