// Tries each of a profile's hooks on this page.
import { PosternError } from '../../../../actions/errors.ts';
import type { SiteProfile } from '../../../../actions/profile.ts';
import type { Hook } from '../../../../actions/profile-schema.ts';
import type { Findings, ProfileCheck } from '../../../shared/page-calls/sites.ts';
import { widened } from '../../../shared/sites/fallbacks.ts';
import { readAccount } from '../../profile/account.ts';
import {
  alone,
  bodyText,
  type Composer,
  maySendBeMissing,
  openComposers,
  strangeEditors,
} from '../../profile/composers.ts';
import { classify } from '../../profile/gate.ts';
import { readMessage } from '../../profile/message.ts';
import { findAll } from '../../profile/selectors.ts';
import { isRendered } from '../../visibility/index.ts';
import { checkHook, counted, type Finding } from './hooks.ts';
import { whyNeeded } from './needed.ts';

const CONTROL = 'a[href], button, input, select, textarea, [role=button], [role=link], [role^=menuitem]';

/** These two refusals are worded from the profile alone. Any other may quote the page. */
function brokenBy(thrown: unknown): Finding | undefined {
  const isOwnWords = thrown instanceof PosternError && ['profile_mismatch', 'account_unknown'].includes(thrown.code);
  return isOwnWords ? { status: 'broken', note: thrown.message } : undefined;
}

function checkEditor(profile: SiteProfile): Finding {
  const { composer } = widened(profile);
  const editors = findAll(document, composer.body.editor).filter((each) => isRendered(each)).length;
  if (editors > 0) return { status: 'fits', note: `${editors} visible.` };
  if (findAll(document, composer.send).some((each) => isRendered(each))) {
    return { status: 'broken', note: 'A send control is showing, but no editor matches.' };
  }
  if (!profile.open?.new && strangeEditors(profile).length > 0) {
    return { status: 'broken', note: 'The page has a box for writing in, but no editor matches.' };
  }
  return { status: 'absent', note: 'No composer is open. If one is, this is wrong.' };
}

function checkRoot(profile: SiteProfile, composers: Composer[]): Finding {
  if (composers.length > 0)
    return { status: 'fits', note: `${counted(composers.length, 'composer', 'composers')} open.` };
  return checkEditor(profile).status === 'fits'
    ? { status: 'broken', note: 'No ancestor of the editor matches, or the editor is not editable.' }
    : { status: 'absent', note: 'No composer is open.' };
}

/** Reads each open composer as a seal would. */
function checkSeal(composers: Composer[], account: string | undefined): Finding {
  if (composers.length === 0 || account === undefined) {
    return { status: 'absent', note: 'It needs the account and an open composer.' };
  }
  const findings = composers.map((composer): Finding => {
    try {
      if (maySendBeMissing(composer) && bodyText(composer).trim() === '')
        return { status: 'absent', note: 'The draft is empty.' };
      readMessage(alone(composer), account);
      return { status: 'fits', note: 'The open draft could be sealed.' };
    } catch (thrown) {
      return brokenBy(thrown) ?? { status: 'absent', note: 'The draft is empty or unfinished. Finish it to try this.' };
    }
  });
  const [worst] = ['broken', 'fits', 'absent'].flatMap((status) => findings.filter((each) => each.status === status));
  return worst as Finding;
}

function checkGate(profile: SiteProfile): Finding {
  const classes = findAll(document, CONTROL)
    .filter((each) => isRendered(each))
    .map((control) => classify(profile, control, 'click'));
  const tally = (name: string): number => classes.filter((each) => each === name).length;
  const sorted = ['browsing', 'housekeeping', 'sending'].map((name) => `${tally(name)} ${name}`).join(', ');
  return { status: 'fits', note: `Controls showing: ${sorted}, and ${tally('unknown')} that would ask each time.` };
}

/** Changes nothing in the page. */
export async function checkProfile({ profile, hooks }: ProfileCheck, signal: AbortSignal): Promise<Findings> {
  const [account, accountFinding] = await readAccount({ profile }, signal).then(
    (name): [string, Finding] => [name, { status: 'fits', note: 'The page names one account.' }],
    (thrown): [undefined, Finding] => [undefined, brokenBy(thrown) ?? { status: 'broken', note: 'It cannot be read.' }],
  );
  const composers = openComposers(profile);
  const check = (hook: Hook): Finding => {
    if (hook.name === 'composer.body.editor') return checkEditor(profile);
    if (hook.name === 'composer.root') return checkRoot(profile, composers);
    const finding = checkHook(hook, profile, composers);
    // The sources of the account are no longer needed once a fallback names it.
    if (hook.name.startsWith('account.') && account && finding.status === 'broken')
      return { ...finding, status: 'absent' };
    const why = finding.status === 'absent' && whyNeeded(hook.name, profile, composers);
    return why ? { status: 'broken', note: why } : finding;
  };
  // The sources of an account that is fetched are not in this page.
  const here = hooks.filter(({ name }) => !(profile.account.page && name.startsWith('account.')));
  const checks = [
    { hook: 'account', ...accountFinding },
    ...here.map((hook) => ({ hook: hook.name, ...check(hook) })),
    { hook: 'gate', ...checkGate(profile) },
    { hook: 'seal', ...checkSeal(composers, account) },
  ];
  return { checks, hasComposer: composers.length > 0 };
}
