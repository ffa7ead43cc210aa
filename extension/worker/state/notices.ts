// What the owner is told, with no agent waiting on the answer. Each raises the badge until it is dealt with.
import * as z from 'zod';
import type { NoticeCard } from '../../shared/view.ts';
import { Emitter } from '../lib/emitter.ts';
import type { Stored, Stores } from '../platform/stores.ts';

export class Notices {
  readonly changed = new Emitter();
  readonly #stored: Stored<NoticeCard[]>;
  #cards: NoticeCard[] = [];

  constructor(stores: Stores) {
    this.#stored = stores.session('notices', z.array(z.custom<NoticeCard>()));
  }

  async load(): Promise<void> {
    this.#cards = (await this.#stored.load()) ?? [];
  }

  cards(): NoticeCard[] {
    return this.#cards;
  }

  find(id: string): NoticeCard | undefined {
    return this.#cards.find((card) => card.id === id);
  }

  /** In place of any with its ID. */
  raise(card: NoticeCard): void {
    this.#save([...this.#cards.filter(({ id }) => id !== card.id), card]);
  }

  drop(id: string): void {
    if (this.find(id)) this.#save(this.#cards.filter((card) => card.id !== id));
  }

  #save(cards: NoticeCard[]): void {
    this.#cards = cards;
    this.changed.emit();
    void this.#stored.save(cards);
  }
}
