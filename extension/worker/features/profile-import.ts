// Importing, exporting and removing site profiles.
import { PosternError } from '../../../actions/errors.ts';
import { LIMITS } from '../../../actions/limits.ts';
import type { ImportVerdict } from '../../../actions/profile-summary.ts';
import type { UiRequests } from '../../../actions/ui.ts';
import type { Handlers } from '../../../actions/wire/method.ts';
import { siteAfterImport } from '../../../authz/sites.ts';
import { type ProfileFile, readProfileFile } from '../../shared/profile-file/read.ts';
import { isBuiltIn } from '../../shared/sites/built-in.ts';
import type { Overlay } from '../state/profiles.ts';
import type { State } from '../state/state.ts';
import { summarise, summariseMends, warningsOf } from './profile-summary.ts';

type ProfileRequest = 'listProfiles' | 'previewProfile' | 'importProfile' | 'exportProfile' | 'removeProfile';

type Reading = ReturnType<typeof readProfileFile>;

function importedFile({ profiles }: State, id: string): ProfileFile | undefined {
  return profiles.imported.find(({ profile }) => profile.id === id);
}

function read(state: State, text: string): Reading {
  const file = readProfileFile(text, { others: state.profiles.all() });
  const isOneMore = 'profile' in file && !importedFile(state, file.profile.id);
  if (!isOneMore || state.profiles.imported.length < LIMITS.profiles) return file;
  return { problems: [`There are ${LIMITS.profiles} imported profiles already. Remove one first.`] };
}

function verdictOn({ policy, profiles }: State, file: Reading): ImportVerdict {
  if ('problems' in file) return file;
  const { sites } = policy.current;
  return { profile: { ...summarise(file.profile, sites), warnings: warningsOf(file.profile, sites, profiles) } };
}

async function install({ policy, profiles, bridge }: State, id: string, file?: ProfileFile): Promise<void> {
  bridge.record({ action: file ? 'import_profile' : 'remove_profile', decision: `profile ${id}` });
  const sites = policy.current.sites.map((site) => siteAfterImport(site, id, isBuiltIn(id), file?.profile));
  await Promise.all([profiles.keep(id, file), policy.update({ sites })]);
}

export function previewProfile(state: State, text: string): ImportVerdict {
  return verdictOn(state, read(state, text));
}

export async function importProfile(state: State, text: string): Promise<ImportVerdict> {
  const file = read(state, text);
  const verdict = verdictOn(state, file);
  if ('profile' in file) await install(state, file.profile.id, file);
  return verdict;
}

/** An overlay is listed under its site's origin, in place of an ID. */
export function profileHandlers(state: State): Handlers<Pick<UiRequests, ProfileRequest>> {
  const { profiles, policy, bridge } = state;
  const overlayAt = (id: string): Overlay | undefined => profiles.overlays.find(({ origin }) => origin === id);
  return {
    listProfiles: () => [
      ...profiles.overlays.flatMap(({ origin, profile, mends }) => {
        const base = profiles.byId(profile);
        return base ? summariseMends(base, origin, mends) : [];
      }),
      ...profiles
        .all()
        .filter((profile) => profile === profiles.byId(profile.id))
        .map((profile) => summarise(profile, policy.current.sites)),
    ],
    previewProfile: ({ text }) => previewProfile(state, text),
    importProfile: ({ text }) => importProfile(state, text),
    exportProfile({ id }) {
      const profile = profiles.forSite(overlayAt(id) ?? { origin: '', profile: id });
      if (!profile) throw new PosternError('invalid_request', 'That profile has been removed.');
      const text = importedFile(state, id)?.text ?? `${JSON.stringify(profile, null, 2)}\n`;
      return { fileName: `${profile.id}.json`, text };
    },
    async removeProfile({ id }) {
      if (overlayAt(id)) {
        bridge.record({ action: 'remove_profile', site: id, decision: 'mends that you taught' });
        return profiles.unmend(id);
      }
      if (!importedFile(state, id))
        throw new PosternError('invalid_request', 'Only an imported profile can be removed.');
      await install(state, id);
    },
  };
}
