// A stopped request as the owner and the agent are shown it, with its secrets masked.
import { endpointOf } from '../../../actions/digest.ts';
import { fieldsOfRequest, type RequestField, type Write } from '../../../authz/request-fields.ts';
import { endpointKind, kindOfWrite, verbsOf, withoutIds } from '../../../authz/writes.ts';
import { isToken } from '../../shared/address-tokens.ts';
import { isCardNumber } from '../../shared/card-number.ts';
import { MASK } from '../../shared/masking.ts';
import { wordingOf } from '../../shared/secret-words.ts';
import type { LookUp, StoppedWrite } from '../../shared/view.ts';
import { controlId } from '../state/remembered-controls.ts';
import type { Secrets } from '../state/secrets.ts';

const MOST_FIELDS = 200;
const LONGEST_VALUE = 50_000;
const LONGEST_LABEL = 200;
/** What a new tab goes on to do is not known, so it is never a look-up. */
const CHANNELS = ['SOCKET', 'SHARED-WORKER', 'MESSAGE'];

function shownValue({ name, value, isFile }: RequestField, secrets: Secrets): string {
  if (value && (isToken(name, value) || wordingOf(name) === 'certain' || isCardNumber(value))) return MASK;
  return secrets.mask(isFile ? `the file ${value}` : value);
}

/** With its origin only where that is not the site's. */
export function pathOf({ url }: Write, origin: string, secrets: Secrets): string {
  const address = secrets.mask(endpointOf(url));
  return (address.startsWith(`${origin}/`) ? address.slice(origin.length) : address).slice(0, LONGEST_LABEL);
}

/** Returns undefined for what cannot be marked. A channel's label is its `endpointKind`, which the page is given. */
export function lookUpOf(write: Write, origin: string, secrets: Secrets, typed: string[] = []): LookUp | undefined {
  const id = controlId(origin, kindOfWrite(write, typed));
  if (write.type === 'Page')
    return CHANNELS.includes(write.method) ? { id, origin, label: endpointKind(write) } : undefined;
  const verbs = verbsOf(write).map((field) => `${field.name}=${shownValue(field, secrets)}`);
  const label = [write.method, withoutIds(pathOf(write, origin, secrets)), ...new Set(verbs)].join(' ');
  return { id, origin, label: label.slice(0, LONGEST_LABEL).toWellFormed() };
}

export function shownWrite(write: Write, fresh: string[], secrets: Secrets): StoppedWrite {
  const all = fieldsOfRequest(write);
  const fields = all.slice(0, MOST_FIELDS).map((field) => ({
    label: secrets.mask(field.name).slice(0, LONGEST_LABEL) || 'Its body',
    value: fresh.includes(field.name) ? '(a new ID each time)' : shownValue(field, secrets).slice(0, LONGEST_VALUE),
  }));
  const unshown = [
    all.length > MOST_FIELDS && `${all.length - MOST_FIELDS} more fields`,
    all.some(({ value }) => value.length > LONGEST_VALUE) && 'the end of a long value',
    !write.body.isWhole && 'a file or a stream, which Chrome does not show',
  ].filter(Boolean);
  const target = secrets.mask(endpointOf(write.url));
  return { method: write.method, target, fields, unshown: unshown.join(', and ') || undefined };
}
