import * as z from 'zod';
import { type SiteProfile, siteProfileSchema } from '../../../actions/profile.ts';
import { BUILT_IN_PROFILES } from '../../sites/built-in.ts';
import { lasting } from '../storage.ts';
import type { ProfileFile } from './file.ts';

const stored = lasting('profiles', z.array(z.object({ profile: siteProfileSchema, text: z.string() })));
let imported: ProfileFile[] = [];

export async function loadProfiles(): Promise<void> {
  imported = (await stored.load()) ?? [];
}

export function importedFiles(): readonly ProfileFile[] {
  return imported;
}

/** The owner's come first. A replaced built-in stays listed, so that its sites are still recognised and gated. */
export function allProfiles(): readonly SiteProfile[] {
  return [...imported.map(({ profile }) => profile), ...BUILT_IN_PROFILES];
}

export function profileById(id: string): SiteProfile | undefined {
  return allProfiles().find((profile) => profile.id === id);
}

export function isBuiltIn(id: string): boolean {
  return BUILT_IN_PROFILES.some((profile) => profile.id === id);
}

export function sourceOf(profile: SiteProfile): 'built-in' | 'imported' | 'replacement' {
  if (BUILT_IN_PROFILES.includes(profile)) return 'built-in';
  return isBuiltIn(profile.id) ? 'replacement' : 'imported';
}

/** Puts a file in place of the imported profile with this ID, or with no file removes that profile. */
export function keepProfile(id: string, file?: ProfileFile): Promise<void> {
  imported = [...imported.filter(({ profile }) => profile.id !== id), ...(file ? [file] : [])];
  return stored.save(imported);
}
