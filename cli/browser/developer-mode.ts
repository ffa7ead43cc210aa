// With Developer mode off, a browser disables an unpacked extension. No extension API tells of it, but the profile does.
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { EXTENSION_ID } from '../../actions/extension-id.ts';
import { writeWhole } from '../../bridge/state-files.ts';

/** Windows and macOS keep these settings in the second file, signed. */
const FILES = ['Preferences', 'Secure Preferences'];

const preferencesSchema = z.looseObject({
  extensions: z
    .looseObject({
      ui: z.looseObject({ developer_mode: z.boolean().optional() }).optional(),
      settings: z.record(z.string(), z.unknown()).optional(),
    })
    .optional(),
});

/** Returns undefined if the file is missing or unreadable. */
function readPreferences(file: string): z.infer<typeof preferencesSchema> | undefined {
  try {
    return preferencesSchema.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    return undefined;
  }
}

function profilesIn(userData: string): string[] {
  try {
    return readdirSync(userData).map((name) => join(userData, name));
  } catch {
    return [];
  }
}

/** The first profile in these folders that has Postern's unpacked extension, and Developer mode off. */
export function profileWithoutDeveloperMode(userDataFolders: string[]): string | undefined {
  return userDataFolders.flatMap(profilesIn).find((profile) => {
    const parts = FILES.map((name) => readPreferences(join(profile, name))?.extensions ?? {});
    return parts.some(({ settings }) => settings?.[EXTENSION_ID]) && !parts.some(({ ui }) => ui?.developer_mode);
  });
}

/** For Postern's own profile. It leaves a choice that the owner has made, and the systems where the setting is signed. */
export function presetDeveloperMode(profile: string): void {
  const file = join(profile, 'Preferences');
  const preferences = existsSync(file) ? readPreferences(file) : {};
  if (process.platform !== 'linux' || !preferences) return;
  const { extensions = {} } = preferences;
  if (extensions.ui?.developer_mode !== undefined) return;
  mkdirSync(profile, { recursive: true, mode: 0o700 });
  const ui = { ...extensions.ui, developer_mode: true };
  writeWhole(file, JSON.stringify({ ...preferences, extensions: { ...extensions, ui } }));
}
