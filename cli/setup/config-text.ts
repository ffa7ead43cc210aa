import { isDeepStrictEqual } from 'node:util';
import { type ConfigFormat, isTable, type Table, valueAt, withValue } from './config-format.ts';
import { JSON_FORMAT } from './json-format.ts';
import { TOML_FORMAT } from './toml-format.ts';

const BYTE_ORDER_MARK = '\ufeff';

/** Parsers differ in the prototypes that they give their tables. */
function isSame(one: unknown, other: unknown): boolean {
  return isDeepStrictEqual(structuredClone(one), structuredClone(other));
}

/** A configuration file's text. Its methods throw the end of a sentence about the file. */
export class ConfigText {
  readonly #format: ConfigFormat;
  readonly #mark: string;
  #text: string;

  constructor(fileName: string, text: string) {
    this.#format = fileName.endsWith('.toml') ? TOML_FORMAT : JSON_FORMAT;
    this.#mark = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
    this.#text = text.slice(this.#mark.length);
  }

  get(path: string[]): unknown {
    return valueAt(this.#format.parse(this.#text), path);
  }

  /** Writes these values into the table at `path`, and changes no other. */
  merge(path: string[], values: Table): void {
    const existing = this.get(path);
    if (existing === undefined || existing === null) {
      this.#set(path, values);
      return;
    }
    if (!isTable(existing)) throw new Error(`holds something unexpected under "${path.join('.')}"`);
    for (const [key, value] of Object.entries(values)) {
      if (isTable(value)) this.merge([...path, key], value);
      else if (!isSame(existing[key], value)) this.#set([...path, key], value);
    }
  }

  toString(): string {
    return this.#mark + this.#text;
  }

  #set(path: string[], value: unknown): void {
    const meant = withValue(this.get([]), path, value);
    const edited = this.#format.edits(this.#text, path, value).find((text) => this.#parsesTo(text, meant));
    if (edited === undefined) throw new Error('is laid out in a way that Postern cannot safely edit');
    this.#text = edited;
  }

  #parsesTo(text: string, meant: unknown): boolean {
    try {
      return isSame(this.#format.parse(text), meant);
    } catch {
      return false;
    }
  }
}
