// The site profiles: those that the owner imported, and the built-in ones.
import * as z from 'zod';
import { type SiteProfile, siteProfileSchema } from '../../../actions/profile.ts';
import type { ProfileFile } from '../../shared/profile-file/read.ts';
import { BUILT_IN_PROFILES } from '../../shared/sites/built-in.ts';
import { BoundedMap } from '../lib/bounded-map.ts';
import type { Stored, Stores } from '../platform/stores.ts';

const PATHS_REMEMBERED = 500;
const filesSchema = z.array(z.object({ profile: siteProfileSchema, text: z.string() }));

export function isBuiltIn(id: string): boolean {
  return BUILT_IN_PROFILES.some((profile) => profile.id === id);
}

export function sourceOf(profile: SiteProfile): 'built-in' | 'imported' | 'replacement' {
  if (BUILT_IN_PROFILES.includes(profile)) return 'built-in';
  return isBuiltIn(profile.id) ? 'replacement' : 'imported';
}

export class Profiles {
  imported: readonly ProfileFile[] = [];
  /** The addresses, without a query, whose pages no profile recognised. */
  readonly otherSoftware = new BoundedMap<string, true>(PATHS_REMEMBERED);
  readonly #stored: Stored<ProfileFile[]>;

  constructor(stores: Stores) {
    this.#stored = stores.lasting('profiles', filesSchema);
  }

  async load(): Promise<void> {
    this.imported = (await this.#stored.load()) ?? [];
  }

  /** The owner's come first. A replaced built-in stays listed, so that its sites are still recognised and gated. */
  all(): SiteProfile[] {
    return [...this.imported.map(({ profile }) => profile), ...BUILT_IN_PROFILES];
  }

  byId(id: string | undefined): SiteProfile | undefined {
    return this.all().find((profile) => profile.id === id);
  }

  /** Puts a file in place of the imported profile with this ID, or with no file removes that profile. */
  keep(id: string, file?: ProfileFile): Promise<void> {
    this.imported = [...this.imported.filter(({ profile }) => profile.id !== id), ...(file ? [file] : [])];
    return this.#stored.save([...this.imported]);
  }
}
