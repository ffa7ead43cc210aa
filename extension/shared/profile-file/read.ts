// Checks a site profile's text. The options page and the worker both do.
import { findNodeAtLocation, getNodeValue, type Node } from 'jsonc-parser';
import type * as z from 'zod';
import { LIMITS } from '../../../actions/limits.ts';
import { type SiteProfile, siteProfileSchema } from '../../../actions/profile.ts';
import { hooksOf, nameOfPath, type Path, partsOf, selectorsOf } from '../../../actions/profile-schema.ts';
import { isAllowable, originOf } from '../../../authz/origins.ts';
import { hookAt, takesFallbacks } from '../sites/fallbacks.ts';
import { normalize, type Problem, parse } from './json.ts';

const PROBLEMS_SHOWN = 10;
export const TOO_LARGE = {
  problems: [`The file is larger than ${LIMITS.profileBytes / 1024} KB, so it is not a profile.`],
};
const KINDS: Record<string, string> = {
  string: 'text in double quotes',
  array: 'a list in [ ]',
  object: 'an object in { }',
  boolean: 'true or false',
};

export interface ProfileFile {
  profile: SiteProfile;
  /** As the owner wrote it, comments and all. */
  text: string;
}

interface ReadOptions {
  /** Only a page can ask Chrome's own parser. */
  isSelector?(selector: string): boolean;
  /** Those installed now, whose origins are taken. */
  others?: readonly SiteProfile[];
}

interface Complaint {
  path: Path;
  cause: string;
}

function complaintsOf(issue: z.core.$ZodIssue, value: unknown): Complaint[] {
  const path = issue.path as Path;
  const part = partsOf(value).find((each) => nameOfPath(each.path) === nameOfPath(path));
  if (issue.code === 'unrecognized_keys') {
    const cause = `no such key; the keys here are ${Object.keys(part?.rule.properties ?? {}).join(', ')}`;
    return issue.keys.map((key) => ({ path: [...path, key], cause }));
  }
  if (part && part.value === undefined) return [{ path, cause: `this is missing. ${part.rule.description ?? ''}` }];
  if (issue.code === 'invalid_type') return [{ path, cause: `expected ${KINDS[issue.expected] ?? issue.expected}` }];
  if (issue.code === 'too_small' && issue.minimum === 1) return [{ path, cause: 'this cannot be empty' }];
  return [{ path, cause: issue.message.replace(/^Invalid (input|option): /, '') }];
}

function originComplaint(origin: string, id: string, others: readonly SiteProfile[]): string | undefined {
  const exact = originOf(origin);
  if (!isAllowable(exact, [])) return 'only HTTPS sites, and HTTP on loopback, can be allowed';
  if (exact !== origin) return `write it as Chrome does: ${exact}`;
  const other = others.find((each) => each.id !== id && each.origins.includes(origin));
  return other && `the profile "${other.name}" has this origin; to replace that profile, set "id" to "${other.id}"`;
}

function fallbackComplaints(profile: SiteProfile): Complaint[] {
  const kinds = new Map(hooksOf(profile).map(({ name, finder }) => [name, typeof finder]));
  kinds.set('account', 'object');
  const places = new Set(partsOf(profile).map(({ path }) => nameOfPath(path)));
  return Object.entries(profile.fallbacks ?? {}).flatMap(([name, finders]): Complaint[] => {
    const kind = kinds.get(name);
    // Those of a hook that was taken out of the profile do no harm, but a misspelt name would go unnoticed.
    const isMisspelt =
      !places.has(name) && hookAt(profile, name.replace(/\.\w+$/, '.')) !== undefined && !name.endsWith(']');
    if (isMisspelt || !takesFallbacks(name))
      return [{ path: ['fallbacks', name], cause: 'the profile has no hook of this name that can fall back' }];
    const cause =
      kind === 'string' ? 'expected a selector, as the hook is' : 'expected an object in { }, as the hook is';
    const fits = (finder: unknown): boolean => !kind || typeof finder === kind || name === 'acknowledgement.selector';
    return finders.flatMap((finder, index) => (fits(finder) ? [] : { path: ['fallbacks', name, index], cause }));
  });
}

/** Where the value is, or its key if it has one; for a missing value, where the object that lacks it is. */
function offsetOf(tree: Node, path: Path): number {
  const node = findNodeAtLocation(tree, [...path]);
  if (!node) return offsetOf(tree, path.slice(0, -1));
  return (node.parent?.type === 'property' ? node.parent : node).offset;
}

function describeProblems(text: string, found: Problem[]): { problems: string[] } {
  const problems = found
    .toSorted((one, other) => one.offset - other.offset)
    .slice(0, PROBLEMS_SHOWN)
    .map(({ offset, path = [], cause }) => {
      const lines = text.slice(0, offset).split('\n');
      const place = `Line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
      const name = path.length > 0 ? ` (${nameOfPath(path).slice(0, LIMITS.nameChars)})` : '';
      return `${place}${name}: ${cause.replace(/[.\s]*$/, '.')}`;
    });
  const more = found.length - problems.length;
  return { problems: more > 0 ? [...problems, `And ${more} more.`] : problems };
}

/** Each problem is a line that gives its place and cause. */
export function readProfileFile(
  written: string,
  { isSelector = () => true, others = [] }: ReadOptions = {},
): ProfileFile | { problems: string[] } {
  if (written.length > LIMITS.profileBytes) return TOO_LARGE;
  const text = normalize(written);
  const tree = parse(text);
  if ('cause' in tree) return describeProblems(text, [tree]);

  const value: unknown = getNodeValue(tree);
  const { data: profile, error } = siteProfileSchema.safeParse(value);
  const complaints: Complaint[] = [
    ...(error?.issues ?? []).slice(0, 10 * PROBLEMS_SHOWN).flatMap((issue) => complaintsOf(issue, value)),
    ...selectorsOf(value)
      .filter(({ selector }) => !isSelector(selector))
      .map(({ path }) => ({ path, cause: 'Chrome does not accept this as a CSS selector' })),
    ...(/\p{Cc}/u.test(profile?.name ?? '') ? [{ path: ['name'], cause: 'expected one line of plain text' }] : []),
    ...(profile ? fallbackComplaints(profile) : []),
    ...(profile?.origins ?? []).flatMap((origin, index) => {
      const cause = originComplaint(origin, profile?.id ?? '', others);
      return cause ? { path: ['origins', index], cause } : [];
    }),
  ];
  if (profile && complaints.length === 0) return { profile, text };
  const found = complaints.map((complaint) => ({ ...complaint, offset: offsetOf(tree, complaint.path) }));
  return describeProblems(text, found);
}
