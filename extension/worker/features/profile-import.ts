// Importing, exporting and removing site profiles.
import { PosternError } from '../../../actions/errors.ts';
import { LIMITS } from '../../../actions/limits.ts';
import type { ImportVerdict } from '../../../actions/profile-summary.ts';
import type { UiRequests } from '../../../actions/ui.ts';
import type { Handlers } from '../../../actions/wire/method.ts';
import { siteAfterImport } from '../../../authz/sites.ts';
import { type ProfileFile, readProfileFile } from '../../shared/profile-file/read.ts';
import { isBuiltIn } from '../state/profiles.ts';
import type { State } from '../state/state.ts';
import { summarise, warningsOf } from './profile-summary.ts';

type ProfileRequest = 'listProfiles' | 'previewProfile' | 'importProfile' | 'exportProfile' | 'removeProfile';

export function profileHandlers({ profiles, policy, bridge }: State): Handlers<Pick<UiRequests, ProfileRequest>> {
  const importedFile = (id: string): ProfileFile | undefined =>
    profiles.imported.find(({ profile }) => profile.id === id);

  function read(text: string): ReturnType<typeof readProfileFile> {
    const file = readProfileFile(text, { others: profiles.all() });
    const isOneMore = 'profile' in file && !importedFile(file.profile.id);
    if (!isOneMore || profiles.imported.length < LIMITS.profiles) return file;
    return { problems: [`There are ${LIMITS.profiles} imported profiles already. Remove one first.`] };
  }

  function verdictOn(file: ReturnType<typeof read>): ImportVerdict {
    if ('problems' in file) return file;
    const { sites } = policy.current;
    return { profile: { ...summarise(file.profile, sites), warnings: warningsOf(file.profile, sites, profiles) } };
  }

  async function install(id: string, file?: ProfileFile): Promise<void> {
    bridge.record({ action: file ? 'import_profile' : 'remove_profile', decision: `profile ${id}` });
    const sites = policy.current.sites.map((site) => siteAfterImport(site, id, isBuiltIn(id), file?.profile));
    await Promise.all([profiles.keep(id, file), policy.update({ sites })]);
  }

  return {
    listProfiles: () =>
      profiles
        .all()
        .filter((profile) => profile === profiles.byId(profile.id))
        .map((profile) => summarise(profile, policy.current.sites)),
    previewProfile: ({ text }) => verdictOn(read(text)),
    async importProfile({ text }) {
      const file = read(text);
      const verdict = verdictOn(file);
      if ('profile' in file) await install(file.profile.id, file);
      return verdict;
    },
    exportProfile({ id }) {
      const profile = profiles.byId(id);
      if (!profile) throw new PosternError('invalid_request', 'That profile has been removed.');
      return { fileName: `${id}.json`, text: importedFile(id)?.text ?? `${JSON.stringify(profile, null, 2)}\n` };
    },
    async removeProfile({ id }) {
      if (!importedFile(id)) throw new PosternError('invalid_request', 'Only an imported profile can be removed.');
      await install(id);
    },
  };
}
