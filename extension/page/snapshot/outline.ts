// Turns the flat tree into the lines of a snapshot.
import { overlaps } from '../../shared/geometry.ts';
import { shownData } from '../dom/echoes.ts';
import { listenersOf, listensForItems } from '../dom/listeners.ts';
import { CONTROL_ROLES, isEditor, roleOf } from '../dom/roles.ts';
import { isMarkedSecret, redact } from '../dom/secrets.ts';
import { collapse } from '../dom/strings.ts';
import { fieldDrawnIn, viewOf } from '../elements/drawn-editors.ts';
import { findSurface, thumbOf } from '../elements/hit-test.ts';
import { namesOf } from '../elements/names.ts';
import { ownFingerprint } from '../refs/fingerprint.ts';
import { isInline, type LayoutCache, type LayoutInfo } from '../visibility/index.ts';
import { embeddedKind } from './documents.ts';
import { contentBox, isFrameElement } from './frames.ts';
import { iconOf, markOf } from './icons.ts';
import { type Line, lineUnder } from './line.ts';
import { hoverLineOf, hoverLinesIn } from './on-hover.ts';
import { appearanceOf, isEmptyArea, looksOperable } from './operable.ts';
import { ReadAhead } from './read-ahead.ts';
import type { Region } from './region.ts';
import { conditionOf } from './states.ts';
import { tickOf } from './ticks.ts';
import { type Visitor, Walk } from './walk.ts';
import { wrappedControl } from './wrappers.ts';

interface State {
  line: Line | undefined;
  /** A line above has already said this, so text that is part of it is not repeated. `true` stands for any text. */
  said: string | true;
  cursor: string;
  /** Its edges end a run of text. */
  breaks: boolean;
  /** All inside it is wanted, whatever the region. */
  whole: boolean;
}

interface Scope {
  /** Blocks outside it are skipped. */
  region?: Region;
  /** The line that the outline goes under. */
  parent?: Line;
  /** Drops children that are not worth a look. */
  filter?(children: readonly Node[]): readonly Node[];
}

const words = (list: string): Set<string> => new Set(list.split(' '));
/** These get a ref, for `within`. */
const REGIONS = words(
  'dialog alertdialog form main navigation search region complementary article table grid treegrid tree menu tabpanel feed log',
);
const GROUPS = words('banner contentinfo alert status tablist menubar toolbar radiogroup tooltip row listitem');
const GROUPS_IF_NAMED = words('group list figure application');
const STATEMENTS = words('heading image progressbar meter');
const NATIVE_CONTROL = 'a[href], button, input, select, textarea';
const MAX_DEPTH = 24;
const SMALLEST_FRAME = 4;
/** Stands in a run for a line break that is drawn. */
const BREAK = '\0';
const NO_STATES: string[] = [];

function under(line: Line | undefined, said: State['said'], { cursor, whole }: State): State {
  return { line, said, cursor, breaks: true, whole };
}

/** An item that holds a single thing needs no line of its own. */
function holdsSeveral(item: Element): boolean {
  let at = item;
  while (at.childElementCount === 1 && at.firstElementChild && !CONTROL_ROLES.has(roleOf(at))) {
    if ([...at.childNodes].some((node) => node instanceof Text && /\S/.test(node.data))) return true;
    at = at.firstElementChild;
  }
  return at.childElementCount > 1 && (at === item || !CONTROL_ROLES.has(roleOf(at)));
}

export class Outline implements Visitor<State> {
  readonly #walk: Walk<State>;
  readonly #region?: Region;
  readonly #filter?: Scope['filter'];
  readonly #ahead: ReadAhead<State>;
  /** A fragment that a line above has said is not looked at unless its run turns out to say more. */
  #run: (string | [Text, LayoutInfo])[] = [];
  #runStart?: Text;
  /** The control that stands for the latest item to be folded, with that item's states. */
  #folded?: { control: Element; states: readonly string[] };

  constructor(root: Element, { region, parent, filter }: Scope = {}) {
    this.#filter = filter;
    this.#region = region;
    const cursor = root.parentElement ? getComputedStyle(root.parentElement).cursor : '';
    this.#walk = new Walk<State>(root, { line: parent, said: '', cursor, breaks: true, whole: !region }, this);
    this.#ahead = new ReadAhead(this.#walk);
  }

  get layouts(): LayoutCache {
    return this.#walk.layouts;
  }

  resume(): void {
    // A step that makes a line leaves no run of text open.
    if (this.#ahead.rewind()) this.#dropRun();
    this.#walk.resume();
  }

  lines(): Generator<Line | undefined> {
    return this.#ahead.lines();
  }

  skipsOffscreen({ whole }: State): boolean {
    return !whole;
  }

  select(children: readonly Node[], { whole }: State): readonly Node[] {
    return whole || !this.#region ? (this.#filter?.(children) ?? children) : this.#region.narrow(children);
  }

  text(text: Text, layout: LayoutInfo, { said }: State): void {
    if (said === true) return;
    const data = shownData(text);
    const hasBreaks = data.includes('\n') && layout.style.whiteSpaceCollapse !== 'collapse';
    if (!/\S/.test(data)) {
      if (this.#run.length > 0) this.#run.push(hasBreaks ? BREAK : ' ');
    } else if (said.includes(data)) this.#run.push([text, layout]);
    else if (this.layouts.isReadable(text, layout)) {
      this.#run.push(hasBreaks ? data.replaceAll('\n', BREAK) : data);
      this.#runStart ??= text;
    }
  }

  leave(state: State): void {
    if (state.breaks) this.#endRun(state);
  }

  enter(element: Element, layout: LayoutInfo | undefined, outer: State): State | undefined {
    const tag = layout?.tag ?? element.localName;
    if (!layout) {
      if (tag === 'input' || tag === 'select')
        this.#control(element, roleOf(element), outer, thumbOf(element, this.layouts));
      else if (outer.said !== true) for (const parts of hoverLinesIn(element, this.layouts)) this.#add(outer, parts);
      return undefined;
    }
    const inline = isInline(layout) && tag !== 'br';
    if (!inline) this.#endRun(outer);
    const inRegion = outer.whole || inline ? 'partly' : this.#region?.holds(element, layout);
    if (!inRegion) return undefined;
    const state: State = {
      line: outer.line,
      said: outer.said,
      cursor: layout.style.cursor,
      breaks: !inline,
      whole: outer.whole || inRegion === 'wholly',
    };
    const role = roleOf(element, tag);
    if (tag.endsWith('frame') && isFrameElement(element)) return void this.#frame(element, outer);
    const embedded = embeddedKind(element);
    if (embedded) this.#embed(element, embedded, outer);
    const drawn = inline ? undefined : fieldDrawnIn(element);
    const editor = drawn && this.#control(drawn, roleOf(drawn), outer, element);
    if (editor) return under(editor, true, state);
    if (tag === 'label' && element instanceof HTMLLabelElement && element.control)
      return this.#label(element, element.control, state, outer);
    // An editor may keep a second field, for input methods.
    if (tag === 'textarea' && outer.said === true && element.ariaHidden === 'true') return undefined;
    if (CONTROL_ROLES.has(role) || tag === 'input') {
      const control = wrappedControl(element, role, this.layouts);
      if (control) {
        this.#folded = { control, states: conditionOf(element, role, '').states };
        return state;
      }
      const line = this.#control(element, role, outer);
      if (tag === 'input' || tag === 'select' || tag === 'textarea') return undefined;
      return line ? under(line, isEditor(element) || line.name, state) : state;
    }
    if (tag !== 'form' && isMarkedSecret(element)) return undefined;
    if (tag === 'legend' && outer.said !== true) state.said = outer.line?.name ?? '';
    if (tag === 'blockquote' || role === 'blockquote') {
      const quote = this.#add(outer, {
        node: element,
        role: 'blockquote',
        name: '',
        states: NO_STATES,
        container: true,
      });
      return under(quote, outer.said === true || '', state);
    }
    const line = this.#other(element, role, layout, state, outer);
    return line ? under(line, outer.said === true || (line.container ? outer.said : line.name), state) : state;
  }

  #readRun(): string {
    let text = '';
    for (const fragment of this.#run)
      text +=
        typeof fragment === 'string' ? fragment : this.layouts.isReadable(...fragment) ? shownData(fragment[0]) : '';
    return text;
  }

  #dropRun(): void {
    this.#run = [];
    this.#runStart = undefined;
  }

  #endRun({ line: parent, said }: State): void {
    if (this.#run.length === 0) return;
    const node = this.#runStart;
    const lines = node ? this.#readRun().split(BREAK).map(collapse) : [];
    this.#dropRun();
    const words = lines.length > 1 ? collapse(lines.join(' ')) : (lines[0] ?? '');
    const masked = redact(words);
    if (!node || !masked || said === true || said.includes(masked)) return;
    // A secret may run over a line's end, and is masked only as one line.
    const name = lines.length > 1 && masked === words ? lines.join('\n').trim() : masked;
    this.#ahead.add(lineUnder(parent, { node, role: '', name, states: NO_STATES }));
  }

  #add(outer: State, parts: Omit<Line, 'parent' | 'depth'>): Line {
    this.#endRun(outer);
    const parent = outer.line?.depth === MAX_DEPTH ? outer.line.parent : outer.line;
    const line = lineUnder(parent, parts);
    this.#ahead.add(line);
    return line;
  }

  /** A control that is worked through its label has its line where the label is. */
  #control(element: Element, role: string, outer: State, at = element): Line | undefined {
    const found = findSurface(element, this.layouts);
    if (found?.surface !== at) return found || at !== element ? undefined : this.#onHover(element, outer);
    const { shown: name, steady } = namesOf(element, role, this.layouts);
    // Its only words are ones that nobody can see, and it draws nothing else.
    if (!name && steady && role !== 'textbox') return undefined;
    const { value, options, states } = conditionOf(element, role, name);
    const print = ownFingerprint(element, role, steady);
    const isShown = !value || viewOf(element) !== undefined || this.layouts.isValueReadable(element);
    return this.#add(outer, {
      node: element,
      role,
      name,
      print,
      surface: at,
      options,
      states: [
        ...(this.#folded?.control === element ? new Set([...this.#folded.states, ...states]) : states),
        ...(name || value ? tickOf(element, this.layouts) : iconOf(element)),
        ...(isShown ? [] : ['value not shown']),
      ],
      value: (isShown && value) || undefined,
    });
  }

  #onHover(element: Element, outer: State): Line | undefined {
    const parts = outer.said !== true && hoverLineOf(element, this.layouts);
    return parts ? this.#add(outer, parts) : undefined;
  }

  #label(label: Element, control: Element, state: State, outer: State): State {
    const surface = findSurface(control, this.layouts)?.surface;
    if (surface === label) this.#control(control, roleOf(control), outer, label);
    if (!surface || (label.textContent?.length ?? 0) > 280) return state;
    this.#endRun(outer);
    const isOverruled = control.matches('[aria-label], [aria-labelledby]');
    return under(state.line, isOverruled ? namesOf(control, roleOf(control), this.layouts).shown : true, state);
  }

  #frame(element: Element, outer: State): void {
    const frame = this.layouts.box(element) && contentBox(element);
    if (!frame || !overlaps(frame, frame, SMALLEST_FRAME)) return;
    const { shown: name, steady } = namesOf(element, 'iframe', this.layouts);
    this.#add(outer, {
      node: element,
      role: 'iframe',
      name,
      states: NO_STATES,
      print: ownFingerprint(element, 'iframe', steady),
      frame,
    });
  }

  #embed(element: Element, kind: string, outer: State): void {
    const box = this.layouts.box(element);
    if (!box || !overlaps(box, box, SMALLEST_FRAME)) return;
    const { shown: name, steady } = namesOf(element, roleOf(element), this.layouts);
    const print = ownFingerprint(element, roleOf(element), steady);
    this.#add(outer, { node: element, role: 'embed', name, states: [`${kind}: take it with \`download\``], print });
  }

  #other(element: Element, role: string, layout: LayoutInfo, state: State, outer: State): Line | undefined {
    // A drop-down may call its own button a menu.
    const isMenuButton = role === 'menu' && element.matches('[aria-expanded], [aria-haspopup]');
    const isRegion =
      (REGIONS.has(role) && !isMenuButton) ||
      (layout.scrolls && element !== document.body) ||
      isEmptyArea(element, role, this.layouts) ||
      (listenersOf(element).has('wheel') && element instanceof HTMLElement && element.childElementCount > 0);
    const isInRow = outer.line?.role === 'row' || outer.line?.role === 'listitem';
    const operable =
      !isRegion &&
      looksOperable(element, role, layout, state.cursor, outer.cursor, isInRow) &&
      !this.#repeats(element, outer);
    const line = (isRegion || operable) && this.#withRef(element, role, layout, outer, operable);
    if (line) return line;
    // An icon with no box of its own cannot be clicked, and is still seen.
    const mark = role === 'generic' && markOf(element, this.layouts);
    if (mark && outer.said !== true && !outer.said.includes(mark))
      return this.#add(outer, { node: element, role: 'image', name: mark, states: NO_STATES });
    const stated = STATEMENTS.has(role) || (layout.tag === 'svg' && element.matches('[aria-label], :has(> title)'));
    if (
      !stated &&
      !GROUPS.has(role) &&
      !(GROUPS_IF_NAMED.has(role) && element.matches('[aria-label], [aria-labelledby], fieldset'))
    )
      return undefined;
    if (role === 'row' || role === 'listitem') {
      return holdsSeveral(element)
        ? this.#add(outer, { node: element, role, name: '', states: NO_STATES, container: true })
        : undefined;
    }
    const name = namesOf(element, role, this.layouts).shown;
    if (!stated) return this.#add(outer, { node: element, role, name, states: NO_STATES, container: true });
    const { value } = conditionOf(element, role, name);
    const box = (name || value) && this.layouts.box(element);
    if (!box || !overlaps(box, box, 2) || (outer.said !== true && name && outer.said.includes(name))) return undefined;
    return this.#add(outer, {
      node: element,
      role: role === 'generic' ? 'image' : role,
      name,
      value,
      states: NO_STATES,
    });
  }

  /** Part of a control, or a wrapper around one, is not a second thing to click. */
  #repeats(element: Element, outer: State): boolean {
    const around = outer.line;
    if (
      outer.said === true ||
      (around?.surface &&
        CONTROL_ROLES.has(around.role) &&
        !element.matches('[onclick], [title], [aria-label]') &&
        !(listenersOf(element).has('press') && !around.surface.matches(NATIVE_CONTROL)) &&
        around.role !== 'listbox')
    )
      return true;
    const only = element.childElementCount === 1 ? element.firstElementChild : null;
    return Boolean(
      only?.matches('a[href], button, input:not([type=file]), label') &&
        element.textContent?.trim() === only.textContent?.trim() &&
        !element.hasAttribute('draggable'),
    );
  }

  /** Two refs with one name would leave it to chance which is used. */
  #wrapsNamesake(element: Element, name: string): boolean {
    const inner = name && !element.hasAttribute('draggable') && element.querySelector(NATIVE_CONTROL);
    if (!inner || !findSurface(inner, this.layouts)) return false;
    return namesOf(inner, roleOf(inner), this.layouts).shown === name;
  }

  #withRef(element: Element, role: string, layout: LayoutInfo, outer: State, operable: boolean): Line | undefined {
    if (operable && !findSurface(element, this.layouts)) return this.#onHover(element, outer);
    const { shown, steady } = namesOf(element, role, this.layouts);
    const plain = role === 'generic' || role === 'none' || role === 'paragraph';
    // A name made of many lines of content says less than those lines do.
    const crowded =
      (role === 'row' || role === 'listitem' || plain) &&
      !element.matches('[aria-label], [aria-labelledby]') &&
      (!operable || shown.length > 100 || role === 'row');
    const isList = listensForItems(element) && !element.matches('[aria-label], [aria-labelledby]');
    const name = crowded || isList ? '' : shown;
    if (operable && ((!shown && steady) || (plain && !isList && this.#wrapsNamesake(element, shown)))) return undefined;
    const { states } = conditionOf(element, role, name);
    const isEmpty = !operable && isEmptyArea(element, role, this.layouts);
    const scrolls = layout.scrolls || listenersOf(element).has('wheel');
    return this.#add(outer, {
      node: element,
      role: plain ? (operable ? 'clickable' : 'group') : role,
      name,
      states: [
        ...states,
        ...(scrolls ? ['scrollable'] : []),
        ...(isEmpty ? ['empty'] : []),
        ...(operable && (!shown || isList) ? appearanceOf(element, layout) : []),
      ],
      print: ownFingerprint(element, role, steady),
      surface: operable ? element : undefined,
      container: !operable && !isEmpty,
    });
  }
}
