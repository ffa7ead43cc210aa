/** The most refs that one call gives out. */
export const LEASE_SERIALS = 500_000;

/** The worker's leave to give out refs, with serials counted up from `from`. */
export interface Lease {
  prefix: string;
  /** The state of the documents around this one. Refs from another lineage are stale. */
  lineage: string;
  from: number;
}
