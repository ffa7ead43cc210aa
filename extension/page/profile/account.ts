// Reads who is signed in.
import { PosternError } from '../../../actions/errors.ts';
import type { SiteProfile, ValueHook } from '../../../actions/profile.ts';
import { parsed, waitFor } from '../dom/timing.ts';
import { soleValue, valuesOf } from './selectors.ts';

/** At a cold start, one source can still name the last account. */
const CATCH_UP_MS = 2000;

function unknown(why: string): PosternError {
  return new PosternError('account_unknown', `Postern cannot tell who is signed in: ${why}.`);
}

/** Throws `account_unknown` unless every source agrees. */
export function accountIn({ account, fallbacks }: SiteProfile, page: Document): string {
  if (account.unknownAt && new RegExp(account.unknownAt, 'u').test(location.href)) {
    throw unknown('this page acts for someone else');
  }
  const isMissing = account.parts.some((sources) => sources.every((source) => !valuesOf(source, page).some(Boolean)));
  const spare = (isMissing && (fallbacks?.account as ValueHook[] | undefined)) || [];
  const named = spare.map((hook) => soleValue(hook, page)).find(Boolean);
  if (named) return named;
  const parts = account.parts.map((sources) => {
    const values = sources.flatMap((source) => {
      const found = valuesOf(source, page).filter(Boolean);
      if (found.length === 0 && !source.optional) throw unknown('the page does not name the account');
      return found;
    });
    const [first] = values;
    if (!first) throw unknown('the page does not name the account');
    if (values.some((value) => value.toLowerCase() !== first.toLowerCase())) throw unknown('the page names several');
    return first;
  });
  return parts.join('/');
}

/** Returns undefined where `accountIn` throws. */
export function accountIfKnown(profile: SiteProfile, page: Document): string | undefined {
  try {
    return accountIn(profile, page);
  } catch {
    return undefined;
  }
}

export async function fetchPage(path: string, signal: AbortSignal): Promise<Document> {
  // The mode also refuses a redirect to another origin.
  const options: RequestInit = { mode: 'same-origin', cache: 'no-store', signal };
  const response = await fetch(new URL(path, location.href), options).catch(() => undefined);
  if (!response?.ok) throw unknown('the page that names the account did not load');
  return new DOMParser().parseFromString(await response.text(), 'text/html');
}

export async function readAccount({ profile }: { profile: SiteProfile }, signal: AbortSignal): Promise<string> {
  const { page } = profile.account;
  await parsed();
  if (page) return accountIn(profile, await fetchPage(page, signal));
  return (await waitFor(() => accountIfKnown(profile, document), signal, CATCH_UP_MS)) ?? accountIn(profile, document);
}
