// A calendar with its lines unfolded, its escapes undone and its times spelled out. Nothing is left out.
import ICAL from 'ical.js';
import type { Content } from '../messages.ts';

type Property = [name: string, parameters: Record<string, unknown>, type: string, ...values: unknown[]];
type Component = [name: string, Property[], Component[]];

function wordsOf(value: unknown): string {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return String(value);
  return Object.entries(value)
    .map(([key, each]) => `${key}=${each}`)
    .join('; ');
}

function linesOf([name, properties, inner]: Component): string[] {
  const own = properties.flatMap(([key, parameters, , ...values]) => {
    const aside = wordsOf(parameters);
    return `${key}: ${values.map(wordsOf).join(', ')}${aside && ` (${aside})`}`.replaceAll('\n', '\n  ').split('\n');
  });
  return [`[${name}]`, ...[...own, ...inner.flatMap(linesOf)].map((line) => `  ${line}`)];
}

export function readCalendar(text: string): Content {
  try {
    const parsed = ICAL.parse(text.trim());
    const calendars: Component[] = typeof parsed[0] === 'string' ? [parsed] : parsed;
    return { type: 'calendar', text: calendars.flatMap(linesOf).join('\n') };
  } catch {
    return { type: 'text', text, note: 'The calendar is malformed, so it is given as it is written.' };
  }
}
