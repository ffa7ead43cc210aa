// Masks what an address carries to prove who is asking. What says which record or which page it is for stays.
import { MASK } from './masking.ts';
import { folded, wordingOf } from './secret-words.ts';

const TOKEN_NAME =
  /csrf|xsrf|antiforgery|(^| )((token|tok|nonce|jwt|secret|signature|sessid)$|(sectok|wpnonce|sesskey|phpsessid|jsessionid|aspsessionid\w*|cftoken|formhash|sesc|mkt tok)( |$))|(access|auth|id|refresh|session|security|form|request)token$|(api|auth|access|form|session) ?key$/;
const ANTI_FORGERY =
  /csrf|xsrf|antiforgery|nonce|sectok|sesskey|formhash|sesc|form ?key|^ ?((authenticity|request ?verification|form|security|request) ?)?token$/;
/** A place in a list, or a share or a draft by its ID. */
const NOT_A_TOKEN =
  /(page|next|prev\w*|continuation|pagination|cursor|sync|skip|delta|start|draft|record|item|doc\w*) ?token/;
/** These name a talk, a survey or an author on some sites, so the value decides. */
const MAY_BE_TOKEN = /^(\w+ )?(\w?sid|zenid|sess|session( ?id)?|auth|sig)$/;
const SHORTEST_TOKEN = 6;
const RANDOM = /^(?=.*\d)(?=.*[a-z])[\w%.~+/=-]{16,}$/i;
const OAUTH_ANSWER = /[?&#](state|session_state|scope|iss)=/;

/** A parameter, in an address or in one that is escaped inside another. Java puts its session after a semicolon. */
const PARAMETER = /(?<=[?&#;])([^?&#;=\s]+)=([^&#;?\s]*)/g;
const INNER_PARAMETER =
  /(?<=%(?:25)*(?:3F|26|23|3B))((?:[\w.-]|%(?:25)*5[BDF])+)(%(?:25)*3D)((?:(?!%(?:25)*(?:26|23))[^&#\s])+)/gi;

function decoded(text: string): string {
  return new URLSearchParams(`=${text}`).get('') ?? text;
}

/** Whether a parameter, a hidden field or a `meta` element of this name and value holds a token. */
export function isToken(name: string, value: string): boolean {
  const words = folded(name);
  if (TOKEN_NAME.test(words) && !NOT_A_TOKEN.test(words)) return value.length >= SHORTEST_TOKEN;
  return MAY_BE_TOKEN.test(words) && RANDOM.test(value);
}

/** Whether it proves that a request is meant, as a site asks only of one that changes something. */
export function hasAntiForgeryToken(address: string): boolean {
  const parameters = URL.canParse(address) ? [...new URL(address).searchParams] : [];
  return parameters.some(([name, value]) => ANTI_FORGERY.test(folded(name)) && isToken(name, value));
}

function isConcealed(written: string, value: string, address: string): boolean {
  const name = decoded(written);
  if (!value || value === MASK) return false;
  if (name === 'code') return RANDOM.test(value) && OAUTH_ANSWER.test(address);
  if (name === 'ticket') return /^[SP]T-\d+-./.test(value);
  // A form that is sent by GET puts its secret fields here, also on a page that Postern never saw.
  return (
    isToken(name, value) ||
    (wordingOf(name) === 'certain' && value.length >= 3 && !/^(true|false|yes|off)$/.test(value))
  );
}

export function withoutTokens(address: string): string {
  return address
    .replace(PARAMETER, (whole, name, value) => (isConcealed(name, value, address) ? `${name}=${MASK}` : whole))
    .replace(INNER_PARAMETER, (whole, name, equals, value) =>
      isConcealed(name, value, address) ? name + equals + MASK : whole,
    );
}
