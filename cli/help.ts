import { InvalidArgumentError } from 'commander';
import { LIMITS } from '../actions/limits.ts';

/** The text that ends a command's `--help`. */
export function examples(...lines: string[]): string {
  return `\n${lines.length > 1 ? 'Examples' : 'Example'}:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}

export function parseCount(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Give a whole number, 1 or more.');
  return Number(text);
}

export function parseName(text: string): string {
  if (!text.trim() || text.length > LIMITS.nameChars) {
    throw new InvalidArgumentError(`Give a name of 1 to ${LIMITS.nameChars} characters.`);
  }
  return text;
}

export function parsePort(text: string): number {
  if (!/^[1-9]\d*$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('Give a port, 1 to 65535.');
  return Number(text);
}
