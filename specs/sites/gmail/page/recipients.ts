import { control, fill, h, show, t } from '../../page/dom.ts';
import { server } from '../../page/link.ts';
import { options } from './session.ts';

export type RowName = 'to' | 'cc' | 'bcc';

const ENTRY = options.splitsNames ? /[^,;]+/g : /(?:"[^"]*"|[^,;])+/g;
const EARLY_MS = 60;

class Row {
  readonly chips = new Map<HTMLElement, string>();
  readonly input: HTMLInputElement;
  readonly element: HTMLElement;
  private readonly box: HTMLElement;
  private readonly list = h('div[role=listbox]');

  constructor(
    name: RowName,
    label: string,
    private readonly changed: (typed: boolean) => void,
  ) {
    this.input = h('input.agP.aFw.x-grow[role=combobox][peoplekit-id=BbVjBd][type=text]', {
      'aria-label': t(`${label} recipients`, `Empfänger in ${label}`),
      onfocus: () => options.chipsBy === 'enter' && this.input.blur(),
      onblur: () => options.chipsBy === 'any' && this.commit(),
      onkeydown: (event: KeyboardEvent) => {
        if (event.key === 'Enter') event.preventDefault();
        const keys = { any: ['Enter', 'Tab'], enter: ['Enter'], paste: [] }[options.chipsBy];
        if (keys.includes(event.key)) this.commit();
      },
      onpaste: (event: ClipboardEvent) => {
        if (options.chipsBy === 'enter') return;
        event.preventDefault();
        this.input.value += event.clipboardData?.getData('text/plain') ?? '';
        this.commit();
      },
    });
    this.box = h(`div.anm.x-row.x-line[name=${name}]`, {}, h('span', {}, label), this.list);
    this.element = h('tr.bzf', {}, h('td', {}, this.box));
  }

  /** A row has no input until it is used. */
  mount(): void {
    if (!this.input.parentNode) this.box.append(this.input);
  }

  get addresses(): string[] {
    return [...this.chips.values()];
  }

  add(entry: string): void {
    const [, name, address = entry] = /^"?(.*?)"?\s*<(.+)>$/.exec(entry) ?? [];
    const remove = h('div.afX.x-icon[aria-hidden=true]', { onclick: () => this.remove(chip) });
    const attributes = { 'data-hovercard-id': address, 'data-name': name ?? '' };
    const chip = h('div.afV.x-chip[role=option]', attributes, h('div.akl', {}, name || address), remove);
    this.mount();
    this.chips.set(chip, address);
    this.list.append(chip);
    this.changed(false);
  }

  remove(chip: HTMLElement): void {
    this.chips.delete(chip);
    chip.remove();
    this.changed(false);
  }

  clear(): void {
    for (const chip of this.chips.keys()) this.remove(chip);
  }

  /** Typed text becomes chips. */
  commit(): void {
    const entries = (this.input.value.match(ENTRY) ?? []).map((entry) => entry.trim()).filter(Boolean);
    this.input.value = '';
    for (const entry of entries) this.add(entry);
    if (entries.length > 0) this.changed(true);
  }
}

let openedBefore = false;

/** The three rows, and the summary that they collapse behind. */
export class Recipients {
  readonly rows: Record<RowName, Row>;
  readonly element: HTMLElement;
  private readonly names = h('div.az9');
  private readonly suggested = h('div[role=listbox]');
  private isCollapsed = false;
  private readonly expanded: HTMLElement;
  private readonly summary: HTMLElement;
  private readonly links: Partial<Record<RowName, HTMLElement>> = {};
  private dropsUntil = 0;

  constructor(ghost: boolean) {
    if (!ghost && !openedBefore && options.dropsEarlyRecipients) this.dropsUntil = performance.now() + EARLY_MS;
    openedBefore ||= !ghost;
    const row = (name: RowName, label: string): Row => new Row(name, label, (typed) => this.changed(typed));
    this.rows = { to: row('to', t('To', 'An')), cc: row('cc', 'Cc'), bcc: row('bcc', 'Bcc') };
    for (const [name, spec, label] of [
      ['cc', 'pE', 'Cc'],
      ['bcc', 'pB', 'Bcc'],
    ] as const) {
      const reveal = async (): Promise<void> => {
        await server('roundTrip');
        this.reveal(name);
        this.rows[name].input.focus();
      };
      const attributes = { 'aria-label': t(`Add ${label} recipients`, `Empfänger in ${label} hinzufügen`) };
      this.links[name] = control(`span.aB.${spec}[role=link]`, reveal, attributes, label);
      show(this.rows[name].element, false);
    }
    const rows = Object.values(this.rows).map(({ element }) => element);
    const last = h('td.bzg.x-row', {}, h('div.az7', {}, this.suggested), ...Object.values(this.links));
    this.rows.to.mount();
    this.expanded = h('div.fX', {}, h('table', {}, h('tbody', {}, ...rows, h('tr.bzf', {}, last))));
    const open = (): void => {
      this.collapse(false);
      this.rows.to.input.focus();
    };
    this.summary = control('div.aoD.hl.x-line', open, { onfocus: open }, this.names);
    this.element = h('div', {}, this.summary, this.expanded);
    this.collapse(false);
    this.changed(false);
  }

  reveal(name: RowName): void {
    this.rows[name].mount();
    show(this.rows[name].element, true);
    if (this.links[name]) show(this.links[name], false);
  }

  collapse(collapsed: boolean): void {
    this.isCollapsed = collapsed;
    if (collapsed) this.summarise();
    show(this.summary, collapsed);
    show(this.expanded, !collapsed);
  }

  /** Only as the rows fold, so it is stale while they are open. */
  private summarise(): void {
    const spans = Object.values(this.rows)
      .flatMap((row) => row.addresses)
      .map((email) => h('span', { email, 'data-hovercard-id': email }, `${email} `));
    fill(this.names, ...(spans.length > 0 ? spans : [t('Recipients', 'Empfänger')]));
  }

  private changed(typed: boolean): void {
    const rows = Object.values(this.rows);
    if (this.isCollapsed) this.summarise();
    const email = 'grace@example.test';
    const suggestion = control(
      'div.x-chip[role=option]',
      () => this.rows.to.add(email),
      { 'data-hovercard-id': email },
      'Grace',
    );
    fill(this.suggested, this.rows.to.addresses.length > 0 && suggestion);
    if (!typed || performance.now() > this.dropsUntil) return;
    this.dropsUntil = 0;
    server('roundTrip').then(() => {
      for (const row of rows) row.clear();
    });
  }
}
