// Chooses among each hook and its fallbacks the first that finds something in this page.
import type { SiteProfile } from '../../../actions/profile.ts';
import { alternativesOf, type Finder, withHook } from '../../shared/sites/fallbacks.ts';
import { isRendered } from '../visibility/index.ts';
import { findAll, type Scope, valuesOf } from './selectors.ts';

/** These name the composer, or are chosen where they are read. */
const CHOSEN_ELSEWHERE = /^composer\.(root|body\.editor|channelName)$/;
/** Of several, the one that shows is meant. */
const SHOWN = /\.(send|reveal\[\d+\]|trimmedMark)$/;

const written = new WeakMap<SiteProfile, SiteProfile>();

/** The profile as it was written, if this one was fitted to a page. */
export function unfitted(profile: SiteProfile): SiteProfile {
  return written.get(profile) ?? profile;
}

function finds(finder: Finder, scope: Scope, counts: (element: Element) => boolean = () => true): boolean {
  return typeof finder === 'string' ? findAll(scope, finder).some(counts) : valuesOf(finder, scope).length > 0;
}

function choose(
  source: SiteProfile,
  start: SiteProfile,
  prefix: string,
  isFound: (name: string, finder: Finder, sofar: SiteProfile) => boolean,
): SiteProfile {
  // Rows and chips come before the hooks that are read within them.
  const names = Object.keys(source.fallbacks ?? {})
    .filter((name) => name.startsWith(prefix) && !CHOSEN_ELSEWHERE.test(name))
    .sort((one, other) => Number(/\.(row|chip)$/.test(other)) - Number(/\.(row|chip)$/.test(one)));
  const fitted = names.reduce((sofar, name) => {
    const chosen = alternativesOf<Finder>(source, name).find((finder) => isFound(name, finder, sofar));
    return chosen ? withHook(sofar, name, chosen) : sofar;
  }, start);
  if (fitted !== source) written.set(fitted, source);
  return fitted;
}

/** The rows or chips that a hook is read within, if it is. */
function partsAround(profile: SiteProfile, name: string, scope: Scope): Element[] | undefined {
  const [, outer] =
    /^(.*\.(?:chips|attachments)|acknowledgement)\.(?:address|name|size|remove|text|sender|key|channel)$/.exec(name) ??
    [];
  if (!outer) return undefined;
  return findAll(scope, alternativesOf(profile, `${outer}.${outer.endsWith('chips') ? 'chip' : 'row'}`)[0]);
}

interface Found {
  root: Element;
  surface: Element;
  rootHook: string;
  editorHook: string;
}

export function fitComposer(profile: SiteProfile, { root, surface, rootHook, editorHook }: Found): SiteProfile {
  if (!profile.fallbacks) return profile;
  const start = withHook(withHook(profile, 'composer.root', rootHook), 'composer.body.editor', editorHook);
  const isReply = profile.composer.reply !== undefined && root.matches(profile.composer.reply);
  return choose(profile, start, 'composer.', (name, finder, sofar) => {
    // What the page shows elsewhere need not be a thread's conversation.
    if (name === 'composer.channel' && isReply && Object(finder).in) return false;
    const isInBody = /^composer\.body\.(?!trimmed)/.test(name);
    const counts = (element: Element): boolean =>
      !surface.contains(element) && (!SHOWN.test(name) || isRendered(element));
    if (isInBody) return finds(finder, surface);
    return (partsAround(sofar, name, root) ?? [root]).some((scope) => finds(finder, scope, counts));
  });
}

/** For the hooks that are read in the whole page: `open.` or `acknowledgement.`. */
export function fitToPage(profile: SiteProfile, prefix: 'open.message' | 'acknowledgement.'): SiteProfile {
  const source = unfitted(profile);
  return choose(source, source, prefix, (name, finder, sofar) =>
    (partsAround(sofar, name, document) ?? [document]).some((scope) => finds(finder, scope)),
  );
}
