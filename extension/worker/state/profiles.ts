// The site profiles: those that the owner imported, and the built-in ones.
import * as z from 'zod';
import type { Site } from '../../../actions/policy.ts';
import { type Fallbacks, fallbacksSchema, type SiteProfile, siteProfileSchema } from '../../../actions/profile.ts';
import type { ProfileFile } from '../../shared/profile-file/read.ts';
import { BUILT_IN_PROFILES, isBuiltIn } from '../../shared/sites/built-in.ts';
import { joinMends, mended } from '../../shared/sites/overlay.ts';
import { BoundedMap } from '../lib/bounded-map.ts';
import type { Stored, Stores } from '../platform/stores.ts';
import { RememberedControls } from './remembered-controls.ts';

const PATHS_REMEMBERED = 500;
const filesSchema = z.array(z.object({ profile: siteProfileSchema, text: z.string() }));

/** What the owner taught a built-in profile on one site. */
const overlaySchema = z.object({ origin: z.string(), profile: z.string(), mends: fallbacksSchema });
export type Overlay = z.infer<typeof overlaySchema>;

export function sourceOf(profile: SiteProfile): 'built-in' | 'imported' | 'replacement' {
  if (BUILT_IN_PROFILES.includes(profile)) return 'built-in';
  return isBuiltIn(profile.id) ? 'replacement' : 'imported';
}

export class Profiles {
  imported: readonly ProfileFile[] = [];
  /** The addresses, without a query, whose pages no profile recognised. */
  readonly otherSoftware = new BoundedMap<string, true>(PATHS_REMEMBERED);
  overlays: readonly Overlay[] = [];
  readonly remembered: RememberedControls;
  readonly #stored: Stored<ProfileFile[]>;
  readonly #storedOverlays: Stored<Overlay[]>;

  constructor(stores: Stores) {
    this.#stored = stores.lasting('profiles', filesSchema);
    this.#storedOverlays = stores.lasting('profile-overlays', z.array(overlaySchema));
    this.remembered = new RememberedControls(stores);
  }

  async load(): Promise<void> {
    const [imported = [], overlays = []] = await Promise.all([
      this.#stored.load(),
      this.#storedOverlays.load(),
      this.remembered.load(),
    ]);
    [this.imported, this.overlays] = [imported, overlays];
  }

  /** The owner's come first. A replaced built-in stays listed, so that its sites are still recognised and gated. */
  all(): SiteProfile[] {
    return [...this.imported.map(({ profile }) => profile), ...BUILT_IN_PROFILES];
  }

  byId(id: string | undefined): SiteProfile | undefined {
    return this.all().find((profile) => profile.id === id);
  }

  /** The profile that is bound to a site, with what the owner taught it there. */
  forSite(site: Pick<Site, 'origin' | 'profile'> | undefined): SiteProfile | undefined {
    const base = this.byId(site?.profile);
    const overlay = this.overlays.find(({ origin, profile }) => origin === site?.origin && profile === base?.id);
    return base && overlay ? mended(base, overlay.mends) : base;
  }

  mend(origin: string, profile: string, mends: Fallbacks): Promise<void> {
    const earlier = this.overlays.find((each) => each.origin === origin && each.profile === profile);
    return this.#setOverlay(origin, { origin, profile, mends: joinMends(mends, earlier?.mends ?? {}) });
  }

  unmend(origin: string): Promise<void> {
    return this.#setOverlay(origin);
  }

  #setOverlay(origin: string, overlay?: Overlay): Promise<void> {
    this.overlays = [...this.overlays.filter((each) => each.origin !== origin), ...(overlay ? [overlay] : [])];
    return this.#storedOverlays.save([...this.overlays]);
  }

  /** Puts a file in place of the imported profile with this ID, or with no file removes that profile. */
  keep(id: string, file?: ProfileFile): Promise<void> {
    this.imported = [...this.imported.filter(({ profile }) => profile.id !== id), ...(file ? [file] : [])];
    return this.#stored.save([...this.imported]);
  }
}
