// ARIA roles, and the kinds of field.
import { editContextOf } from './edit-context.ts';
import { referencedBy } from './tree.ts';

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

/** Roles of what a person operates. */
export const CONTROL_ROLES = words(`button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option
  radio searchbox slider spinbutton switch tab textbox treeitem`);

export const VALUE_ROLES = words('textbox searchbox combobox listbox slider spinbutton progressbar meter');

const ARIA_ROLES = new Set([
  ...CONTROL_ROLES,
  ...words(`alert alertdialog application article banner blockquote caption cell code columnheader complementary
    contentinfo definition deletion dialog document emphasis feed figure form generic grid gridcell group heading image
    img insertion list listitem log main mark marquee math menu menubar meter navigation none note paragraph presentation
    progressbar radiogroup region row rowgroup rowheader scrollbar search separator status strong subscript superscript
    table tablist tabpanel term time timer toolbar tooltip tree treegrid`),
]);

const byKey = (roles: Record<string, string>): Map<string, string> =>
  new Map(Object.entries(roles).flatMap(([role, keys]) => keys.split(' ').map((key) => [key, role] as const)));

const TAG_ROLES = byKey({
  article: 'article',
  blockquote: 'blockquote',
  button: 'button summary',
  caption: 'caption',
  code: 'code',
  definition: 'dd',
  deletion: 'del s',
  dialog: 'dialog',
  emphasis: 'em',
  figure: 'figure',
  form: 'form',
  group: 'address details fieldset hgroup optgroup',
  heading: 'h1 h2 h3 h4 h5 h6',
  iframe: 'iframe frame',
  insertion: 'ins',
  list: 'menu ol ul',
  listbox: 'datalist',
  listitem: 'li',
  main: 'main',
  mark: 'mark',
  math: 'math',
  meter: 'meter',
  navigation: 'nav',
  option: 'option',
  paragraph: 'p',
  progressbar: 'progress',
  row: 'tr',
  rowgroup: 'tbody tfoot thead',
  search: 'search',
  separator: 'hr',
  status: 'output',
  strong: 'strong',
  subscript: 'sub',
  superscript: 'sup',
  table: 'table',
  term: 'dfn dt',
  textbox: 'textarea',
  time: 'time',
});

const INPUT_ROLES = byKey({
  button: 'button submit reset image file',
  checkbox: 'checkbox',
  none: 'hidden',
  radio: 'radio',
  searchbox: 'search',
  slider: 'range',
  spinbutton: 'number',
});

const SECTIONING =
  'article, aside, nav, section, [role=article], [role=complementary], [role=navigation], [role=region]';

function isLabelled(element: Element): boolean {
  const direct = element.getAttribute('aria-label')?.trim() || element.getAttribute('title')?.trim();
  return Boolean(direct) || referencedBy(element, 'aria-labelledby').some((label) => label.textContent?.trim());
}

function headerCellRole(cell: Element): string {
  const scope = cell.getAttribute('scope') ?? '';
  if (scope) return scope.startsWith('row') ? 'rowheader' : 'columnheader';
  return cell.parentElement?.querySelector(':scope > td') && !cell.closest('thead') ? 'rowheader' : 'columnheader';
}

function inputRole(input: HTMLInputElement): string {
  const role = INPUT_ROLES.get(input.type) ?? 'textbox';
  return input.hasAttribute('list') && role.endsWith('box') && role !== 'checkbox' ? 'combobox' : role;
}

function nativeRole(element: Element, tag: string): string {
  switch (tag) {
    case 'a':
    case 'area':
      return element.hasAttribute('href') ? 'link' : 'generic';
    case 'input':
      return element instanceof HTMLInputElement ? inputRole(element) : 'generic';
    case 'select':
      return element.hasAttribute('multiple') || Number(element.getAttribute('size')) > 1 ? 'listbox' : 'combobox';
    case 'img':
      return element.getAttribute('alt') === '' && !isLabelled(element) ? 'none' : 'image';
    case 'td':
      return 'cell';
    case 'th':
      return headerCellRole(element);
    case 'section':
      return isLabelled(element) ? 'region' : 'generic';
    case 'aside':
      return element.parentElement?.closest(SECTIONING) && !isLabelled(element) ? 'generic' : 'complementary';
    case 'header':
    case 'footer':
      if (element.parentElement?.closest(`${SECTIONING}, main, [role=main]`)) return 'generic';
      return tag === 'header' ? 'banner' : 'contentinfo';
    default:
      return TAG_ROLES.get(tag) ?? 'generic';
  }
}

/** The root of an editable region. */
export function isEditor(element: Element): element is HTMLElement {
  const isBody = element.localName === 'body';
  if (!isBody && !element.hasAttribute('contenteditable')) return false;
  return (
    element instanceof HTMLElement && element.isContentEditable && (isBody || !element.parentElement?.isContentEditable)
  );
}

/** The ARIA role; `generic` where there is none, and `none` where the author took it away. */
export function roleOf(element: Element, tag = element.localName): string {
  if (tag !== 'body' && !element.hasAttributes()) return nativeRole(element, tag);
  const stated = element.getAttribute('role');
  const role = stated
    ?.toLowerCase()
    .split(/\s+/)
    .find((each) => ARIA_ROLES.has(each));
  // A block editor calls each block a document, which would hide that it takes text.
  if (role && !CONTROL_ROLES.has(role) && isEditor(element)) return 'textbox';
  if (role && role !== 'none' && role !== 'presentation') return role === 'img' ? 'image' : role;
  if (isEditor(element) || editContextOf(element)) return 'textbox';
  const native = nativeRole(element, tag);
  return role && !CONTROL_ROLES.has(native) && !element.hasAttribute('aria-label') ? 'none' : native;
}

export const DIALOG = 'dialog, [role=dialog], [role=alertdialog]';

const NOT_TYPED = /^(button|submit|reset|image|checkbox|radio|file|range|color|hidden)$/;

/** A native field whose value is typed, dates and numbers included. */
export function isTextField(element: Element): element is TextField {
  return (
    element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && !NOT_TYPED.test(element.type))
  );
}

export type TextField = HTMLInputElement | HTMLTextAreaElement;
