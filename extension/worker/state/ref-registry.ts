// Which document each of a tab's refs was given in. No serial is given twice, even across restarts of the worker.
import * as z from 'zod';
import { addressOf, refPrefix } from '../../../actions/ids.ts';
import { type FrameChunk, REF_RANGE_SIZE, type RefRange } from '../../shared/page-calls/snapshot.ts';
import { Mutex } from '../lib/mutex.ts';
import type { FrameInfo } from '../platform/chrome-tab.ts';
import type { Stored, Stores } from '../platform/stores.ts';

/** The refs with serials from `from` up to `to`. */
interface Allocation {
  from: number;
  to: number;
  epoch: string;
  frame: FrameInfo;
  lineage: string;
}

const RESERVE_AHEAD = 1000;
const MAX_ALLOCATIONS = 5000;
const storedSchema = z.object({ format: z.literal(1), reserved: z.number() });

export class RefRegistry {
  /** Counts the observations of the tab. */
  revision = 0;
  readonly #stored: Stored<z.infer<typeof storedSchema>> & { remove(): Promise<void> };
  readonly #allocating = new Mutex();
  readonly #allocations: Allocation[] = [];
  #next: number | undefined;
  /** No serial at or past this has left the worker, so a restarted one begins here. */
  #reserved = 0;

  constructor(
    stores: Stores,
    private readonly tab: string,
  ) {
    this.#stored = stores.session(`refs:${tab}`, storedSchema);
  }

  forget(): void {
    void this.#stored.remove();
  }

  /** Returns undefined for a ref of another tab or another connection. */
  find(ref: string, epoch: string | undefined): Allocation | undefined {
    const { tab, serial = -1 } = addressOf(ref) ?? {};
    const found = this.#allocations.findLast(({ from, to }) => from <= serial && serial < to);
    return tab === this.tab && found?.epoch === epoch ? found : undefined;
  }

  /** Lets one page call give out refs. Calls take turns, which keeps refs short and unique across a tab's frames. */
  allocate(
    home: Omit<Allocation, 'from' | 'to'>,
    observe: (refRange: RefRange) => Promise<FrameChunk>,
  ): Promise<FrameChunk> {
    return this.#allocating.run(async () => {
      const from = this.#next ?? (await this.#stored.load())?.reserved ?? 0;
      let to = from + REF_RANGE_SIZE; // An answer that is lost may have used them all.
      try {
        const chunk = await observe({ prefix: refPrefix(this.tab), lineage: home.lineage, from });
        to = chunk.nextSerial;
        if (to > this.#reserved) await this.#reserve(to + RESERVE_AHEAD);
        return chunk;
      } finally {
        this.#add({ ...home, from, to });
      }
    });
  }

  async #reserve(reserved: number): Promise<void> {
    await this.#stored.save({ format: 1, reserved });
    this.#reserved = reserved;
  }

  #add(added: Allocation): void {
    const { epoch, frame, lineage, from, to } = added;
    const last = this.#allocations.at(-1);
    if (last?.frame.documentId === frame.documentId && last.lineage === lineage && last.epoch === epoch) last.to = to;
    else if (to > from && this.#allocations.push(added) > MAX_ALLOCATIONS) this.#allocations.shift();
    this.#next = to;
  }
}
