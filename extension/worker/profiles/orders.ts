import { PosternError } from '../../../actions/errors.ts';
import { LIMITS } from '../../../actions/limits.ts';
import type { Site } from '../../../actions/policy.ts';
import type { ImportVerdict, PROFILE_ORDERS } from '../../../actions/profile-orders.ts';
import type { Handlers } from '../../../actions/wire/method.ts';
import { currentPolicy, updatePolicy } from '../consent/policy.ts';
import { record } from '../owner/record.ts';
import { checkTab } from '../site-check/check.ts';
import { type ProfileFile, readProfileFile } from './file.ts';
import { allProfiles, importedFiles, isBuiltIn, keepProfile, profileById } from './store.ts';
import { summarise, warningsOf } from './summary.ts';

function read(base64: string): ReturnType<typeof readProfileFile> {
  const file = readProfileFile(base64, { others: allProfiles() });
  const isOneMore = 'profile' in file && !importedFile(file.profile.id);
  if (!isOneMore || importedFiles().length < LIMITS.profiles) return file;
  return { problems: [`There are ${LIMITS.profiles} imported profiles already. Remove one first.`] };
}

function verdictOn(file: ReturnType<typeof read>): ImportVerdict {
  if ('problems' in file) return file;
  const { sites } = currentPolicy();
  return { profile: { ...summarise(file.profile, sites), warnings: warningsOf(file.profile, sites) } };
}

function importedFile(id: string): ProfileFile | undefined {
  return importedFiles().find(({ profile }) => profile.id === id);
}

/** The site once the profile with this ID has become `file`, or has gone. */
function rebound(site: Site, id: string, file?: ProfileFile): Site {
  if (file?.profile.origins.includes(site.origin)) return { ...site, profile: id, gateOnly: undefined };
  if (site.profile !== id || isBuiltIn(id) || file?.profile.recognise) return site;
  // The owner chose "Act" while the gate stood.
  return { ...site, profile: undefined, gateOnly: undefined, mode: site.mode === 'act' ? 'ask' : site.mode };
}

async function install(id: string, file?: ProfileFile): Promise<void> {
  record({ action: file ? 'import_profile' : 'remove_profile', decision: `profile ${id}` });
  const sites = currentPolicy().sites.map((site) => rebound(site, id, file));
  await Promise.all([keepProfile(id, file), updatePolicy({ sites })]);
}

export const profileOrders: Handlers<typeof PROFILE_ORDERS> = {
  listProfiles: () =>
    allProfiles()
      .filter((profile) => profile === profileById(profile.id))
      .map((profile) => summarise(profile, currentPolicy().sites)),
  previewProfile: ({ base64 }) => verdictOn(read(base64)),
  async importProfile({ base64 }) {
    const file = read(base64);
    const verdict = verdictOn(file);
    if ('profile' in file) await install(file.profile.id, file);
    return verdict;
  },
  exportProfile({ id }) {
    const profile = profileById(id);
    if (!profile) throw new PosternError('invalid_request', 'That profile has been removed.');
    return { fileName: `${id}.json`, text: importedFile(id)?.text ?? `${JSON.stringify(profile, null, 2)}\n` };
  },
  async removeProfile({ id }) {
    if (!importedFile(id)) throw new PosternError('invalid_request', 'Only an imported profile can be removed.');
    await install(id);
  },
  checkSite: ({ chromeId }) => checkTab(chromeId),
};
