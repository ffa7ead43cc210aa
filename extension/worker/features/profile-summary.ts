// What the owner is told of a profile before importing it.
import type { Site } from '../../../actions/policy.ts';
import type { AddressRule, Fallbacks, SiteProfile } from '../../../actions/profile.ts';
import type { ProfileSummary } from '../../../actions/profile-summary.ts';
import { RECIPIENT_FIELDS } from '../../../actions/recipient-fields.ts';
import { isBuiltIn } from '../../shared/sites/built-in.ts';
import { widened } from '../../shared/sites/fallbacks.ts';
import { type Profiles, sourceOf } from '../state/profiles.ts';

type Allowance = [text: string, selectors: (string | undefined)[]];

/** A selector with no class, ID or attribute in it, such as `button` or `*`, fits much more than one kind of control. */
const SWEEPING = /(^|,)[^.#[,]*(,|$)/;

function clickedByDraft({ open = {}, composer }: SiteProfile): (string | undefined)[] {
  const { message: _, ...openers } = open;
  return [
    ...Object.values(openers).flatMap(({ go, click = [], orClick = [] }) => [go, ...click, ...orClick]),
    ...RECIPIENT_FIELDS.flatMap((name) => [...(composer[name]?.reveal ?? []), composer[name]?.chips?.remove]),
    composer.attachments?.remove,
    composer.body.rich,
    ...(composer.identities?.reveal ?? []),
    composer.identities?.choice,
  ];
}

function clickedToFinish({ composer: { save, discard, savedCopy } }: SiteProfile): (string | undefined)[] {
  return [...(save?.click ?? []), ...(discard?.click ?? []), savedCopy?.go, savedCopy?.remove];
}

function spelt({ path = '/', query = {}, fragment }: AddressRule): string {
  const parameters = Object.entries(query).map(([name, value]) => `${name}=${value}`);
  return [path, parameters.length > 0 && `? ${parameters.join(' & ')}`, fragment && `# ${fragment}`]
    .filter(Boolean)
    .join(' ');
}

function allowancesOf(profile: SiteProfile): Allowance[] {
  const { recognise = [], account, composer, controls, acknowledgement, addresses } = widened(profile);
  return [
    ['It applies to any site that you allow whose pages have all of these.', recognise],
    ['An agent may draft here without asking. Drafting never sends.', [composer.body.editor]],
    ['To draft, Postern may open or click these without asking.', clickedByDraft(widened(profile))],
    [
      'An agent may use these without asking, unless the mode is "Read".',
      [...controls.browsing, ...(controls.search ?? []), controls.inReceived],
    ],
    ['An agent may use these without asking in mode "Act".', [...controls.housekeeping, ...clickedToFinish(profile)]],
    [
      'These send. Only a send that you approve can use them. Any other control asks you each time.',
      [composer.send, ...controls.sending],
    ],
    [
      'An approval leaves these out, as parts of the page that are not sent.',
      [composer.body.ignore, composer.suggestions],
    ],
    ['An agent may open these addresses without asking, in any mode.', addresses?.showing.map(spelt) ?? []],
    ['It may open these too, unless the mode is "Read". Any other asks you.', addresses?.composing?.map(spelt) ?? []],
    ['To learn who is signed in, Postern loads this page of the site.', [account.page]],
    [
      'A message counts as sent when this appears.',
      [acknowledgement.type === 'log' ? acknowledgement.row : acknowledgement.selector],
    ],
  ];
}

export function summarise(profile: SiteProfile, sites: readonly Site[]): ProfileSummary {
  const bound = sites.filter((site) => site.profile === profile.id).map(({ origin }) => origin);
  const allows = allowancesOf(profile)
    .map(([text, selectors]) => ({ text, selectors: [...new Set(selectors.filter((each) => each !== undefined))] }))
    .filter(({ selectors }) => selectors.length > 0);
  const { id, name } = profile;
  return {
    id,
    name,
    source: sourceOf(profile),
    origins: [...new Set([...profile.origins, ...bound])],
    allows,
    warnings: [],
  };
}

const MENDS: [place: RegExp, text: string][] = [
  [/^open\./, 'An agent may click these without asking, and so may Postern, to open a composer.'],
  [/^composer\.send$/, 'These send. Only a send that you approve can use them.'],
  [/^composer\.body\.ignore$/, 'An approval leaves these out, as parts of the page that are not sent.'],
  [/^acknowledgement\./, 'A message counts as sent by these too.'],
  [/^/, 'Where its own hooks find nothing, the account and the composer are read through these.'],
];

/** Only what an overlay adds. */
export function summariseMends({ name }: SiteProfile, origin: string, mends: Fallbacks): ProfileSummary {
  const groups = Map.groupBy(Object.entries(mends), ([hook]) => MENDS.find(([place]) => place.test(hook))?.[1] ?? '');
  const allows = [...groups].map(([text, hooks]) => ({
    text,
    selectors: [
      ...new Set(
        hooks.flatMap(([, finders]) =>
          finders.flatMap((each) => (typeof each === 'string' ? each : (each.selector ?? []))),
        ),
      ),
    ],
  }));
  return { id: origin, name: `${name}, as you mended it`, source: 'overlay', origins: [origin], allows, warnings: [] };
}

/** What importing this would change, beyond what it allows. */
export function warningsOf(profile: SiteProfile, sites: readonly Site[], profiles: Profiles): string[] {
  const { browsing, housekeeping, search = [] } = profile.controls;
  const before = profiles.byId(profile.id);
  const known = before ? Object.values(before.controls).flat() : [];
  const sweeping = [...browsing, ...housekeeping, ...search].filter(
    (selector) =>
      !known.includes(selector) &&
      SWEEPING.test(selector.replace(/\(.*?\)|\[.*?\]/g, (part) => (/[.#[]/.test(part) ? '.' : ''))),
  );
  const warnings = profile.origins.flatMap((origin) => {
    const site = sites.find((each) => each.origin === origin);
    if (!site) return `${origin} is not allowed yet. Open it and press "Allow current site".`;
    const other = site.profile && site.profile !== profile.id && profiles.byId(site.profile);
    return other ? `On ${origin} it takes over from "${other.name}".` : [];
  });
  if (sweeping.length > 0) {
    warnings.unshift(`It frees whole kinds of control (${sweeping.join('; ')}). Check that none of them can send.`);
  }
  if (!profile.addresses && !isBuiltIn(profile.id)) {
    warnings.push('It lists no `addresses`, so an agent may open any address of the site, under "Read" too.');
  }
  if (sourceOf(profile) === 'replacement') {
    warnings.unshift(`It replaces the built-in profile "${profile.id}", whose sending controls still need a seal.`);
  }
  if (before && sourceOf(before) !== 'built-in') warnings.unshift(`It replaces "${before.name}", which you imported.`);
  return warnings;
}
