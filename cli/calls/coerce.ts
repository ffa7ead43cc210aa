// Reads a value as a schema wants it, where only one reading is possible. The schema still has the last word.
import * as z from 'zod';
import { parsedJson } from '../../actions/json.ts';

export type Fields = Record<string, unknown>;

/** Repairs that need to know what an object's keys mean. `before` sees them as they came, and `after` once coerced. */
export interface Hooks {
  /** For a string in an object's place, once any JSON in it is read. */
  fromText(value: unknown, schema: z.ZodObject): unknown;
  before(fields: Fields, schema: z.ZodObject): Fields;
  after(fields: Fields, schema: z.ZodObject): Fields;
}

const DECIMAL = /^\s*-?(\d+\.?\d*|\.\d+)\s*$/;
const BOOLEAN = /^\s*(true|false)\s*$/i;

function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The list or object that a string holds as JSON. Anything else is returned as it is. */
function unpacked(value: unknown): unknown {
  return typeof value === 'string' ? (parsedJson(value) ?? value) : value;
}

export function asBoolean(value: unknown): unknown {
  return typeof value === 'string' && BOOLEAN.test(value) ? /true/i.test(value) : value;
}

/** An empty string or list says something only where the schema takes it. */
function isBlank(schema: z.core.$ZodType, value: unknown): boolean {
  const isEmpty = value === '' || (Array.isArray(value) && value.length === 0);
  return value === null || (isEmpty && !z.safeParse(schema, value).success);
}

function coerceObject(schema: z.ZodObject, value: unknown, hooks: Hooks): unknown {
  const fields = typeof value === 'string' ? hooks.fromText(unpacked(value), schema) : value;
  if (!isFields(fields)) return value;
  const entries = Object.entries(hooks.before(fields, schema)).flatMap(([key, each]) => {
    const field: z.core.$ZodType | undefined = Object.hasOwn(schema.shape, key) ? schema.shape[key] : undefined;
    if (!field) return [[key, each]];
    return field instanceof z.ZodOptional && isBlank(field, each) ? [] : [[key, coerce(field, each, hooks)]];
  });
  return hooks.after(Object.fromEntries(entries), schema);
}

function coerceArray(schema: z.ZodArray, value: unknown, hooks: Hooks): unknown {
  const items = unpacked(value);
  const list = typeof items === 'string' || isFields(items) ? [items] : items;
  return Array.isArray(list) ? list.map((item) => coerce(schema.element, item, hooks)) : value;
}

/** A string that one option takes as it is, such as "true" for a field's value, is never read as another. */
function coerceUnion(schema: z.ZodUnion, value: unknown, hooks: Hooks): unknown {
  if (typeof value !== 'string' || schema.options.some(takesAnyText)) return value;
  const readings = [value, ...schema.options.map((option) => coerce(option, value, hooks))];
  return readings.find((reading) => schema.safeParse(reading).success) ?? value;
}

function takesAnyText(schema: z.core.$ZodType): boolean {
  return schema instanceof z.ZodString && schema.format === null;
}

export function coerce(schema: z.core.$ZodType, value: unknown, hooks: Hooks): unknown {
  if (schema instanceof z.ZodOptional) return coerce(schema.unwrap(), value, hooks);
  if (schema instanceof z.ZodObject) return coerceObject(schema, value, hooks);
  if (schema instanceof z.ZodArray) return coerceArray(schema, value, hooks);
  if (schema instanceof z.ZodUnion) return coerceUnion(schema, value, hooks);
  if (schema instanceof z.ZodBoolean) return asBoolean(value);
  if (typeof value !== 'string') return value;
  if (schema instanceof z.ZodNumber) return DECIMAL.test(value) ? Number(value) : value;
  if (!(schema instanceof z.ZodEnum)) return value;
  return schema.options.find((option) => String(option).toLowerCase() === value.trim().toLowerCase()) ?? value;
}
