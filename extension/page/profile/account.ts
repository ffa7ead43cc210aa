// Reads who is signed in.
import { PosternError } from '../../../actions/errors.ts';
import type { SiteProfile } from '../../../actions/profile.ts';
import { parsed } from '../dom/timing.ts';
import { valuesOf } from './selectors.ts';

function unknown(why: string): PosternError {
  return new PosternError('account_unknown', `Postern cannot tell who is signed in: ${why}.`);
}

/** Throws `account_unknown` unless every source agrees. */
export function accountIn({ account }: SiteProfile, page: Document): string {
  if (account.unknownAt && new RegExp(account.unknownAt, 'u').test(location.href)) {
    throw unknown('this page acts for someone else');
  }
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

async function fetchPage(path: string, signal: AbortSignal): Promise<Document> {
  // The mode also refuses a redirect to another origin.
  const options: RequestInit = { mode: 'same-origin', cache: 'no-store', signal };
  const response = await fetch(new URL(path, location.href), options).catch(() => undefined);
  if (!response?.ok) throw unknown('the page that names the account did not load');
  return new DOMParser().parseFromString(await response.text(), 'text/html');
}

export async function readAccount({ profile }: { profile: SiteProfile }, signal: AbortSignal): Promise<string> {
  const { page } = profile.account;
  await parsed();
  return accountIn(profile, page ? await fetchPage(page, signal) : document);
}
