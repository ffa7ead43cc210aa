// "Teach this site": starts the steps from the popup, and keeps their result until the owner takes it on the options page.
import { messageOf, PosternError } from '../../../actions/errors.ts';
import { LIMITS } from '../../../actions/limits.ts';
import type { SiteProfile } from '../../../actions/profile.ts';
import type { ImportVerdict, ProfileSummary } from '../../../actions/profile-summary.ts';
import type { UiRequests } from '../../../actions/ui.ts';
import type { Handlers } from '../../../actions/wire/method.ts';
import { originOf } from '../../../authz/origins.ts';
import { isBuiltIn } from '../../shared/sites/built-in.ts';
import type { FrameAccess } from '../core/frame-access.ts';
import { topFrame } from '../core/frames.ts';
import { recogniseTab } from '../core/site-profile.ts';
import type { State } from '../state/state.ts';
import { importProfile, previewProfile } from './profile-import.ts';
import { summariseMends } from './profile-summary.ts';
import { COMMAND } from './taught-profile.ts';
import { type Taught, TeachingSteps } from './teaching-steps.ts';

type TeachingRequest = 'teachSite' | 'taughtProfile' | 'answerTaught';

const ENDING_MS = 2000;
const ALL_FITS = 'Every hook that your message needed fits already, so there is nothing to mend.';

interface Result {
  /** Tells it from a later one, so that what is stored is what was shown. */
  id: string;
  origin: string;
  base?: SiteProfile;
  taught: Taught;
}

function cautionsOf({ composer, acknowledgement, open }: SiteProfile): string[] {
  const refusals = (composer.body.refuse ?? []).flatMap(({ pattern, reason }) => (pattern ? reason : []));
  return [
    refusals.length > 0 &&
      `It refuses a message that ${refusals.join(', or that ')}. To lift that, teach it again with such a message.`,
    composer.channel &&
      !refusals.includes(COMMAND.reason) &&
      'It takes a leading "/" for plain text. If this site has any commands, an approved message could run one.',
    acknowledgement.type === 'log' &&
      !acknowledgement.sender &&
      'Your message did not show your name, so the same words from someone else, at the same moment, could pass for yours.',
    composer.to &&
      !open?.new &&
      'It did not see how a new mail is started. To show it, teach it again from the mailbox.',
    'It knows nothing of attached files, or of a quote that the site folds away. Look for those on the site before you approve.',
  ].filter((caution) => typeof caution === 'string');
}

function textOf(profile: SiteProfile): string {
  return `${JSON.stringify(profile, null, 2)}\n`;
}

export function teachingHandlers(state: State): Handlers<Pick<UiRequests, TeachingRequest>> {
  const { browser, policy, profiles, tabs, bridge } = state;
  let running: { stop: AbortController; ended: Promise<void> } | undefined;
  let result: Result | undefined;

  async function run(access: FrameAccess, address: string, bound: SiteProfile | undefined): Promise<void> {
    const origin = originOf(address);
    const steps = new TeachingSteps(access, address);
    const base = bound && isBuiltIn(bound.id) ? bound : undefined;
    let problem: string | undefined;
    try {
      const taught = await (base ? steps.mend(base) : steps.teach(bound?.origins.includes(origin) ? bound : undefined));
      if ('mends' in taught && Object.keys(taught.mends).length === 0) problem = ALL_FITS;
      else {
        result = { id: crypto.randomUUID(), origin, base, taught };
        await chrome.tabs.create({ url: chrome.runtime.getURL('options.html') });
      }
    } catch (thrown) {
      const isCancelled = access.signal.aborted || (thrown instanceof PosternError && thrown.code === 'denied');
      problem = isCancelled ? undefined : messageOf(thrown);
    }
    await topFrame({ ...access, signal: AbortSignal.timeout(ENDING_MS) })
      .then((frame) => frame.call('endTeaching', { problem }))
      .catch(() => undefined);
  }

  function verdictOn({ origin, base, taught }: Result): ImportVerdict {
    const read: ProfileSummary['allows'] = taught.readings.flatMap(([text, words]) =>
      words ? { text, selectors: [words] } : [],
    );
    if ('mends' in taught) {
      const summary = summariseMends(base as SiteProfile, origin, taught.mends);
      return { profile: { ...summary, allows: [...read, ...summary.allows] } };
    }
    const verdict = previewProfile(state, textOf(taught.profile));
    if ('problems' in verdict) return verdict;
    const { allows, warnings } = verdict.profile;
    return {
      profile: {
        ...verdict.profile,
        allows: [...read, ...allows],
        warnings: [...warnings, ...cautionsOf(taught.profile)],
      },
    };
  }

  return {
    async teachSite({ chromeId }) {
      const chromeTab = browser.tab(chromeId);
      const { url = '' } = await chromeTab.info();
      const site = policy.siteAt(originOf(url));
      if (!site) throw new PosternError('site_not_allowed', 'Press "Allow current site" first.');
      running?.stop.abort();
      await running?.ended;
      // An agent's input is trusted too, so the tab is the owner's alone for as long as they teach.
      const held = tabs.byChromeId(chromeId);
      if (held) tabs.takeBack(held);
      const stop = new AbortController();
      const stopWatching = tabs.changed.on(() => tabs.belongs(chromeId) && stop.abort());
      const signal = AbortSignal.any([stop.signal, AbortSignal.timeout(LIMITS.answerMs)]);
      const bound = profiles.forSite(site) ?? (await recogniseTab(state, chromeId).catch(() => undefined));
      running = { stop, ended: run({ chromeTab, signal, site: policy.siteAt }, url, bound).finally(stopWatching) };
    },
    taughtProfile: () => (result ? { id: result.id, verdict: verdictOn(result) } : null),
    async answerTaught({ id, accept }) {
      const taken = result;
      if (taken?.id !== id) throw new PosternError('invalid_request', 'That teaching has ended. Teach the site again.');
      result = undefined;
      if (!accept) return;
      const { origin, base, taught } = taken;
      if ('profile' in taught) {
        const verdict = await importProfile(state, textOf(taught.profile));
        if ('problems' in verdict) throw new PosternError('invalid_request', verdict.problems.join(' '));
      } else if (base) {
        bridge.record({ action: 'mend_profile', site: origin, decision: `profile ${base.id}` });
        await Promise.all([
          profiles.mend(origin, base.id, taught.mends),
          policy.bindProfile(origin, base.id, { isLate: false }),
        ]);
      }
    },
  };
}
