// Turns the flat tree into blocks of Markdown. It goes by what is drawn, so it reads an app as well as an article.
import { overlaps } from '../../shared/geometry.ts';
import { shownData } from '../dom/echoes.ts';
import { isEditor, roleOf } from '../dom/roles.ts';
import { isMarkedSecret, isSecret, redact } from '../dom/secrets.ts';
import { collapse } from '../dom/strings.ts';
import { fieldDrawnIn, viewOf } from '../elements/drawn-editors.ts';
import { drawsOnlyPart, fieldText } from '../elements/field-text.ts';
import { findSurface } from '../elements/hit-test.ts';
import { namesOf } from '../elements/names.ts';
import { isInline, type LayoutCache, type LayoutInfo } from '../visibility/index.ts';
import { embeddedKind } from './documents.ts';
import { isFrameElement } from './frames.ts';
import { markOf } from './icons.ts';
import { addressOf, cellOf, fenced, fieldOf, isDataTable, markerOf, tableRow } from './markdown-parts.ts';
import { type Visitor, Walk } from './walk.ts';

export interface MarkdownBlock {
  /** Ends with a line break. */
  text: string;
  frame?: Element;
}

/** The marker of a list item or heading. It is used up by the first block inside. */
interface Lead {
  marker: string;
}

interface State {
  /** What each line starts with. */
  indent: string;
  lead?: Lead;
  /** The list or table whose blocks follow each other with no blank line. */
  group?: object;
  list?: { next?: number };
  table?: { rows: number };
  cells?: string[];
  /** Inside a cell, heading or link all is one line. */
  flat: boolean;
  code: boolean;
  leave?(): void;
}

const WRAPS = new Map([
  ['strong', '**'],
  ['b', '**'],
  ['em', '*'],
  ['i', '*'],
  ['del', '~~'],
  ['s', '~~'],
  ['code', '`'],
  ['kbd', '`'],
  ['q', '"'],
]);

/** As no-break spaces, which is how a site that keeps a plain text's columns writes them too. */
function withKeptSpaces(text: string): string {
  return text.replace(/^[ \t]+(?=\S)|[ \t]{2,}|\t/gm, (gap) => gap.replaceAll('\t', '    ').replaceAll(' ', '\u00a0'));
}

/** One of several lines keeps its indentation. A line's own start cannot pass for a heading, a quote or a fence. */
function lineOf(line: string, isAlone: boolean): string {
  const indent = isAlone || !/\S/.test(line) ? '' : (/^[ \t]*(\u00a0[ \u00a0]*)/.exec(line)?.[1] ?? '');
  const words = redact(collapse(line)).replace(/^(#{1,6} |>|```)/, '\\$1');
  return isAlone ? words : (indent + words).replaceAll('\u00a0', ' ');
}

export class Markdown implements Visitor<State> {
  readonly walk: Walk<State>;
  readonly blocks: MarkdownBlock[] = [];
  #run = '';
  /** Counts the runs, so that emphasis is not closed in another block than it was opened in. */
  #runs = 0;
  #lastGroup?: object | null = null;

  /** With a `selection`, only the text inside it is kept. */
  constructor(
    root: Element,
    private readonly selection?: Range,
  ) {
    this.walk = new Walk<State>(root, { indent: '', flat: false, code: false }, this);
  }

  get #layouts(): LayoutCache {
    return this.walk.layouts;
  }

  text(text: Text, layout: LayoutInfo, { code, flat }: State): void {
    const range = this.selection;
    if (range && !range.intersectsNode(text)) return;
    const data = shownData(text).slice(
      text === range?.startContainer ? range.startOffset : 0,
      text === range?.endContainer ? range.endOffset : undefined,
    );
    if (/\S/.test(data) && !this.#layouts.isReadable(text, layout)) return;
    const keepsLines = code || (!flat && data.includes('\n') && layout.style.whiteSpaceCollapse !== 'collapse');
    if (code || !keepsLines) this.#run += code ? data : data.replaceAll('\n', ' ');
    else this.#run += layout.style.whiteSpaceCollapse === 'preserve-breaks' ? data : withKeptSpaces(data);
  }

  leave(state: State, outer: State): void {
    if (state === outer) this.#endRun(state);
    state.leave?.();
  }

  enter(element: Element, layout: LayoutInfo | undefined, outer: State): State | undefined {
    if (
      this.selection &&
      element.getRootNode() === this.selection.startContainer.getRootNode() &&
      !this.selection.intersectsNode(element)
    )
      return undefined;
    const tag = element.localName;
    if (tag === 'input' || tag === 'select' || tag === 'textarea') {
      if (!viewOf(element) && findSurface(element, this.#layouts) && this.#layouts.isValueReadable(element))
        this.#run += ` ${fieldOf(element, outer.flat)} `;
      return undefined;
    }
    if (!layout || (tag !== 'form' && isMarkedSecret(element))) return undefined;
    const role = roleOf(element);
    if (!outer.flat && !this.selection && this.#codeEditor(element, layout, outer)) return undefined;
    const [mark, embedded] = [role === 'generic' && markOf(element, this.#layouts), embeddedKind(element)];
    if (tag === 'br') this.#run += outer.flat ? ' ' : '\n';
    else if (role === 'image') this.#image(element);
    else if (mark) this.#run += ` ![${mark}] `;
    else if (embedded && !element.textContent.trim()) this.#run += ` (an embedded ${embedded}: see \`snapshot\`) `;
    else if (isFrameElement(element)) this.#frame(element, outer);
    else if (role === 'separator' && !outer.flat) this.#rule(outer);
    else {
      const state = { ...outer, leave: undefined };
      if (tag === 'blockquote' || role === 'blockquote') return this.#quote(state, outer);
      if (outer.code) return this.#inCode(layout, state);
      return (
        this.#tablePart(element, role, state, outer) ??
        this.#inline(element, role, layout, state) ??
        this.#block(element, role, state, outer)
      );
    }
    return undefined;
  }

  #emit(body: string, { indent, lead, group }: State): void {
    const marker = lead?.marker ?? '';
    const first = indent.slice(0, indent.length - (marker.startsWith('#') ? 0 : marker.length)) + marker;
    if (lead) lead.marker = '';
    const gap = this.#lastGroup === null || (group && group === this.#lastGroup) ? '' : '\n';
    this.#lastGroup = group;
    this.blocks.push({ text: `${gap}${first}${body.replaceAll('\n', `\n${indent}`)}\n` });
  }

  #endWith(gap: string): void {
    if (!this.#run.endsWith(gap)) this.#run += gap;
  }

  #take(): string {
    const run = this.#run;
    this.#run = '';
    this.#runs++;
    return run;
  }

  #endRun(state: State): void {
    const run = this.#take();
    if (!/\S/.test(run)) return;
    const lines = run
      .replace(/^\s*\n/, '')
      .trimEnd()
      .split('\n');
    const text = lines.map((line) => lineOf(line, lines.length === 1)).join('\n');
    this.#emit(text.replace(/\n{3,}/g, '\n\n'), state);
  }

  #image(element: Element): void {
    const box = this.#layouts.box(element);
    const name = box && overlaps(box, box, 2) ? namesOf(element, 'image', this.#layouts).shown : '';
    // Many sites draw emoji as images.
    if (name) this.#run += /[\p{L}\p{N}]/u.test(name) ? `![${name}]` : name;
  }

  #frame(frame: Element, outer: State): void {
    const box = this.#layouts.box(frame);
    if (!box || !overlaps(box, box, 4)) return;
    if (!outer.flat) this.#endRun(outer);
    this.blocks.push({ text: this.#lastGroup === null ? '' : '\n', frame });
    this.#lastGroup = undefined;
  }

  /** An editor that draws its own lines, or only some of them. Returns false for any other element. */
  #codeEditor(element: Element, layout: LayoutInfo, outer: State): boolean {
    const field = isEditor(element) && drawsOnlyPart(element) ? element : !isInline(layout) && fieldDrawnIn(element);
    const held = field && !isSecret(field) && fieldText(field);
    if (!held) return false;
    this.#endRun(outer);
    const note = held.isPartial ? '\n(partial: `read` the field with `within`)' : '';
    if (held.text || note) this.#emit(fenced(redact(held.text), element) + note, outer);
    return true;
  }

  #rule(outer: State): void {
    this.#endRun(outer);
    this.#emit('---', outer);
  }

  /** However it is laid out, and wherever it stands, its words must not pass for the writer's own. */
  #quote(state: State, outer: State): State {
    if (outer.flat) {
      this.#run += ' (quoted: ';
      return { ...state, leave: () => this.#endWith(') ') };
    }
    if (outer.code) {
      const from = this.#run.length;
      const leave = (): void => {
        const [before, quoted] = [this.#run.slice(0, from), this.#run.slice(from).replace(/^\n+|\n+$/g, '')];
        this.#run = `${before.replace(/([^\n])$/, '$1\n')}${quoted.replace(/^/gm, '> ')}\n`;
      };
      return { ...state, leave };
    }
    this.#endRun(outer);
    if (outer.indent.length < 80) Object.assign(state, { indent: `${outer.indent}> `, lead: undefined });
    state.leave = () => this.#endRun(state);
    return state;
  }

  #inCode(layout: LayoutInfo, state: State): State {
    if (isInline(layout)) return state;
    return { ...state, leave: () => this.#endWith('\n') };
  }

  #wrap(state: State, wrap: (inner: string) => string): State {
    const [from, run] = [this.#run.length, this.#runs];
    state.leave = () => {
      const inner = this.#run.slice(from);
      const core = inner.trim();
      if (run === this.#runs && core && !core.includes('\n'))
        this.#run = this.#run.slice(0, from) + inner.replace(core, () => wrap(core));
    };
    return state;
  }

  #inline(element: Element, role: string, layout: LayoutInfo, state: State): State | undefined {
    const address = role === 'link' ? addressOf(element) : undefined;
    const flows = isInline(layout);
    // A link around a whole card keeps the card's structure, and does without its address.
    if (address && !element.getElementsByTagName('*')[30]) {
      if (!flows) this.#run += ' ';
      return this.#wrap({ ...state, flat: true }, (inner) => `[${collapse(inner)}](${address})${flows ? '' : ' '}`);
    }
    const mark = flows ? WRAPS.get(element.localName) : undefined;
    if (mark) return this.#wrap(state, (inner) => `${mark}${inner}${mark}`);
    if (flows) return state;
    const { outer } = layout;
    const sideBySide =
      outer?.display.endsWith('flex') &&
      outer.style.flexDirection.startsWith('row') &&
      !element.querySelector('p, div, li, h1, h2, h3, table');
    const isStructure =
      role === 'listitem' || role === 'heading' || role === 'paragraph' || element.localName === 'pre';
    if (!state.flat && (isStructure || !(sideBySide || layout.display.startsWith('inline')))) return undefined;
    this.#run += ' ';
    return { ...state, leave: () => this.#endWith(' ') };
  }

  #tablePart(element: Element, role: string, state: State, outer: State): State | undefined {
    const { table, cells } = outer;
    if (outer.flat) return undefined;
    if (cells && /cell$|header$/.test(role)) {
      this.#take();
      return { ...state, flat: true, leave: () => cells.push(...cellOf(element, redact(collapse(this.#take())))) };
    }
    if (!table || role !== 'row') return undefined;
    this.#endRun(outer);
    const row: string[] = [];
    const inRow = { ...state, group: table, cells: row };
    const leave = (): void => {
      this.#endRun(inRow);
      if (row.some(Boolean)) this.#emit(tableRow(row, table.rows++ === 0), inRow);
    };
    return { ...inRow, leave };
  }

  #block(element: Element, role: string, state: State, outer: State): State {
    this.#endRun(outer);
    state.leave = () => this.#endRun(state);
    if (element.localName === 'pre') {
      state.code = true;
      state.leave = () => {
        const code = redact(this.#take()).replace(/^\n+|\s+$/g, '');
        if (code) this.#emit(fenced(code, element), state);
      };
    } else if (role === 'heading') {
      const level = Math.min(6, Number(element.ariaLevel ?? element.localName[1]) || 2);
      if (!outer.lead?.marker) state.lead = { marker: `${'#'.repeat(level)} ` };
      state.flat = true;
    } else if (role === 'list') {
      state.list = { next: element instanceof HTMLOListElement ? element.start : undefined };
      state.group ??= state.list;
    } else if (role === 'listitem' && outer.indent.length < 40) {
      state.lead = { marker: markerOf(outer.list) };
      state.indent += ' '.repeat(state.lead.marker.length);
    } else if (/^(table|grid|treegrid)$/.test(role) || element.localName === 'table') {
      Object.assign(state, { table: isDataTable(element, role) ? { rows: 0 } : undefined, cells: undefined });
    }
    return state;
  }
}
