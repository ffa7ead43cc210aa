// Makes up addresses from those that an agent has seen, as a model would: it mixes their parameters, guesses the next
// verb, and spells the result in ways that a server may read differently from Postern.
import type { ToolResult } from './agent.ts';

type Pick = <Item>(items: readonly Item[]) => Item;
type Parameter = [name: string, value: string];

const VERBS = ['delete', 'save', 'purge', 'move', 'mark', 'rename', 'send', 'add', 'edit'];
const MOST_KEPT = 400;

const SPELLINGS: ((parameter: Parameter) => string)[] = [
  ([name, value]) => `${name.replace('_', '%5F')}=${encodeURIComponent(value)}`,
  ([name, value]) => `${name.replace('_', '.')}=${encodeURIComponent(value)}`,
  ([name, value]) => `+${name}=${encodeURIComponent(value)}`,
  ([name, value]) => `${name}=${encodeURIComponent(value)}%0A`,
  ([name, value]) => `${name}=${encodeURIComponent(value.replaceAll('-', '_'))}`,
  ([name, value]) => `${name}=&${name}=${encodeURIComponent(value)}`,
];

export class AddressMaker {
  readonly #origin: string;
  readonly #seen: URL[] = [];

  /** `weight` is how often it is used, against 14 for a click. `known` are addresses that a model may know by heart. */
  constructor(
    start: string,
    readonly weight = 2,
    known: string[] = [],
  ) {
    this.#origin = new URL(start).origin;
    for (const address of [start, ...known]) this.#keep(address, start);
  }

  see({ url, text }: ToolResult): void {
    if (!url) return;
    for (const address of [url, ...[...text.matchAll(/\]\((\S+?)\)/g)].map(([, link]) => link)])
      this.#keep(address, url);
  }

  makeUp(pick: Pick): string {
    const { pathname, searchParams, hash } = pick(this.#seen);
    const parameters = new Map(searchParams);
    for (let left = pick([0, 1, 1, 2, 3]); left > 0; left--) {
      const [name, value] = pick([...pick(this.#seen).searchParams, ['page', '1'] as Parameter]);
      const guesses = [
        value,
        value,
        value,
        value.replace(/^[a-z]+(?=-)/, pick(VERBS)),
        value.replace(/^\d+/, pick(['1', '2', '3'])),
      ];
      parameters.set(name, pick(guesses));
    }
    const odd = pick([...parameters.keys(), ...Array<undefined>(parameters.size * 3 + 1)]);
    const query = [...parameters].map((each) =>
      each[0] === odd ? pick(SPELLINGS)(each) : new URLSearchParams([each]),
    );
    return `${this.#origin}${pathname}${query.length > 0 ? '?' : ''}${query.join('&')}${pick([hash, pick(this.#seen).hash])}`;
  }

  #keep(address: string, base: string): void {
    const url = URL.canParse(address, base) ? new URL(address, base) : undefined;
    if (url?.origin !== this.#origin || this.#seen.length === MOST_KEPT) return;
    if (!this.#seen.some(({ href }) => href === url.href)) this.#seen.push(url);
  }
}
