// Arguments as models send them. Only here are they repaired: the bridge and the extension parse strictly.
import { createHash } from 'node:crypto';
import type * as z from 'zod';
import { ACTIONS, type Call, isActionName, parseCall } from '../../actions/catalog.ts';
import { PosternError } from '../../actions/errors.ts';
import { addressOf } from '../../actions/ids.ts';
import { asBoolean, coerce, type Fields } from './coerce.ts';

const EMPTY_SHA256 = 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855';
const AUTHORITY = /^(?:\/\/)?(\[[\da-f:]+\]|[\p{L}\p{N}\p{M}_.-]+)(:\d{1,5})?(?:[/?#]|$)/iu;
const LOOPBACK = /^(localhost|127\.0\.0\.1|\[::1\])$/i;
/** A scheme that a number may follow, or a file's name, would pass for a host. */
const NO_HOST = /^(about|blob|data|file|javascript|mailto|sms|tel)$|^\.|\.(s?html?|php|aspx?|jsp|pdf|txt|json|js)$/i;

/** `example.com/a` is HTTPS, and `localhost:3000` is HTTP. */
function withScheme(url: string): string {
  const address = url.trim();
  const [, host, port] = AUTHORITY.exec(address) ?? [];
  if (!host || NO_HOST.test(host)) return url;
  const isLoopback = LOOPBACK.test(host);
  if (!isLoopback && !port && !host.includes('.')) return url;
  return `${isLoopback ? 'http' : 'https'}://${address.replace(/^\/\//, '')}`;
}

/** A hash or size that is given is kept, so that the bridge checks the bytes against it. */
function completeFile(file: Fields): Fields {
  const { base64, ...named } = file;
  if (typeof base64 !== 'string') return file;
  if (base64 === '' && named.sha256 && String(named.sha256).toLowerCase() !== EMPTY_SHA256) return named;
  if (named.sha256 && named.size !== undefined) return file;
  const bytes = Buffer.from(base64, 'base64');
  return {
    ...file,
    size: file.size ?? bytes.length,
    sha256: file.sha256 || createHash('sha256').update(bytes).digest('hex'),
  };
}

/** A ref says which tab it is in, so a tool that needs one takes no `tab`. */
function withoutOwnTab({ tab, ...fields }: Fields): Fields {
  const holders: (Fields | null)[] = Array.isArray(fields.fields) ? fields.fields : [fields];
  const addresses = holders.map((holder) => addressOf(String(holder?.ref)));
  if (tab === null || tab === '' || addresses.every((address) => !address || address.tab === tab)) return fields;
  throw new PosternError('invalid_request', 'tab: it is not the tab that the ref is in.', {
    next: 'Leave out `tab`, or use a ref from a snapshot of that tab.',
  });
}

/**
 * An empty `replace` alone may mean "insert", and to leave it out would replace the whole text. Beside `at`, even a
 * blank one, it comes from a model that has to give every key.
 */
function refuseEmptyPassage(fields: Fields, { shape }: z.ZodObject): Fields {
  if (!('at' in shape && 'replace' in shape) || fields.replace !== '' || 'at' in fields) return fields;
  throw new PosternError('invalid_request', 'replace: give the passage to replace; to add text, use `at`.');
}

/** `activate` as a switch, or as that tool's own arguments. */
function withPlainActivate({ activate, ...fields }: Fields): Fields {
  if (asBoolean(activate) === true || 'submit' in fields) {
    throw new PosternError(
      'invalid_request',
      'To submit as well, give the ref of the button as `activate`, or `key: "Enter"`.',
    );
  }
  if (activate === undefined || asBoolean(activate) === false) return fields;
  const isRefAlone = typeof activate === 'object' && String(Object.keys(activate ?? {})) === 'ref';
  return { ...fields, activate: isRefAlone ? (activate as Fields).ref : activate };
}

function complete(fields: Fields, { shape }: z.ZodObject): Fields {
  if ('base64' in shape) return completeFile(fields);
  if ('url' in shape && typeof fields.url === 'string') return { ...fields, url: withScheme(fields.url) };
  if ('request' in shape && 'request' in fields) return { ...fields, request: asBoolean(fields.request) };
  const isPlacedByRef = ('ref' in shape || 'fields' in shape) && !('tab' in shape);
  return isPlacedByRef && 'tab' in fields ? withoutOwnTab(fields) : fields;
}

function fromText(value: unknown, { shape }: z.ZodObject): unknown {
  if (typeof value !== 'string') return value;
  if (/^\s*[[{]/.test(value))
    throw new PosternError(
      'invalid_request',
      'An argument is a string of JSON that does not parse. It may be cut off.',
    );
  return 'base64' in shape ? { sha256: value } : value;
}

/** As `parseCall`, but takes each spelling that can mean only one thing. */
export function parseModelCall(tool: string, args: unknown): Call {
  if (!isActionName(tool)) return parseCall(tool, args);
  const root = ACTIONS[tool].args;
  function before(fields: Fields, schema: z.ZodObject): Fields {
    if (schema !== root) return refuseEmptyPassage(fields, schema);
    // Gemini CLI adds this to every tool's schema, for its own scheduler, and passes it on.
    const { wait_for_previous: _, ...own } = fields;
    return tool === 'fill' ? withPlainActivate(own) : own;
  }
  return parseCall(tool, args === '' ? {} : coerce(root, args, { fromText, before, after: complete }));
}
