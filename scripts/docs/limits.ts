import { readFileSync } from 'node:fs';
import { LIMITS } from '../../actions/limits.ts';
import { code, table } from './markdown.ts';

/** Each unit with its size, largest first. */
const UNITS: Record<string, Record<string, number>> = {
  Ms: { h: 3_600_000, min: 60_000, s: 1000, ms: 1 },
  Bytes: { MB: 1024 ** 2, KB: 1024, bytes: 1 },
  Chars: { characters: 1 },
};

function inUnits(name: string, value: number): string {
  const units = UNITS[/(Ms|Bytes|Chars)$/.exec(name)?.[0] ?? ''] ?? {};
  const [unit, size] = Object.entries(units).find(([, size]) => value % size === 0) ?? ['', 1];
  return `${(value / size).toLocaleString('en')} ${unit}`.trim();
}

export function limitsPage(): string[] {
  const source = readFileSync(new URL('../../actions/limits.ts', import.meta.url), 'utf8');
  const comments = new Map(
    [...source.matchAll(/\/\*\*((?:(?!\*\/)[\s\S])*)\*\/\s*(\w+):/g)].map(([, comment = '', name]) => [
      name,
      comment.replace(/\s*\n\s*\*? ?/g, ' ').trim(),
    ]),
  );
  const rows = Object.entries(LIMITS).map(([name, value]) => {
    const comment = comments.get(name);
    if (!comment) throw new Error(`LIMITS.${name} has no comment to document it with.`);
    return [comment, inUnits(name, value), code(name)];
  });
  return [
    '# Limits',
    'The limits that a caller or the owner can run into, each with its name in `actions/limits.ts`. A KB is 1,024 bytes.',
    table(['What', 'Limit', 'Name'], rows),
  ];
}
