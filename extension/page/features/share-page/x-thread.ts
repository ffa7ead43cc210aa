// Reads a thread on X.
import { redact } from '../../dom/secrets.ts';
import { isVisible, readableText } from '../../visibility/index.ts';

const HOSTS = /^(mobile\.)?(x|twitter)\.com$/;
const hook = (name: string): string => `[data-testid="${name}"]`;
const POST = `article${hook('tweet')}`;
const QUOTED = 'div[role="link"]';

function bylineOf(byline: Element): string {
  const names = readableText(byline).split('·')[0]?.replaceAll('\n', ' ').trim();
  const scope = byline.closest(`${QUOTED}, ${POST}`);
  // The post that the thread is opened at has its time below the text, after that of any post it quotes.
  const time = byline.querySelector('time') ?? [...(scope?.querySelectorAll('time') ?? [])].at(-1);
  const when = Date.parse(time?.dateTime ?? '');
  return Number.isNaN(when) ? `### ${names}` : `### ${names} · ${new Date(when).toISOString()}`;
}

function partOf(element: Element, read: (root: Element) => string): string {
  if (element instanceof HTMLImageElement) return `[Picture: ${redact(element.alt)}]`;
  return element.matches(hook('User-Name')) ? bylineOf(element) : read(element);
}

function postOf(post: Element, read: (root: Element) => string): string {
  const parts = post.querySelectorAll(`${hook('User-Name')}, ${hook('tweetText')}, ${hook('tweetPhoto')} img`);
  return [...parts]
    .filter(isVisible)
    .map((element) => partOf(element, read).replace(/^/gm, element.closest(QUOTED) ? '> ' : ''))
    .join('\n\n');
}

/** The posts of a thread on X. Returns undefined for any other page, or when X's markup is not as expected. */
export function xThread(read: (root: Element) => string): string | undefined {
  if (!HOSTS.test(location.hostname) || !/\/status\/\d+/.test(location.pathname)) return undefined;
  const posts: string[] = [];
  for (const element of document.querySelectorAll(`${hook('primaryColumn')} :is(${POST}, h2)`)) {
    // A heading after the posts starts the suggestions, in any language.
    if (element.matches('h2') && posts.length > 0 && !element.closest(POST)) break;
    if (element.matches(POST) && !element.closest(hook('placementTracking'))) posts.push(postOf(element, read));
  }
  return posts.filter(Boolean).join('\n\n') || undefined;
}
