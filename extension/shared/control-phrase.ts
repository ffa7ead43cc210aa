// The one place that puts a control into words, for cards, the activity list and errors.

const LONGEST_NAME = 80;

/** Roles that a person would not know by their ARIA names. */
const KINDS: Record<string, string> = {
  textbox: 'text box',
  searchbox: 'search box',
  combobox: 'drop-down',
  listbox: 'list',
  spinbutton: 'number box',
  radio: 'radio button',
  menuitem: 'menu item',
  menuitemcheckbox: 'menu item',
  menuitemradio: 'menu item',
  treeitem: 'tree item',
  gridcell: 'cell',
  columnheader: 'column heading',
  rowheader: 'row heading',
  img: 'image',
  alertdialog: 'dialog',
};

export interface Control {
  role: string;
  /** Empty if it has none. */
  name: string;
}

/** On one line, in quotation marks, and cut with a mark if it is long. */
export function quoted(name: string): string {
  const characters = [...name.replace(/\s+/g, ' ').trim()];
  const isLong = characters.length > LONGEST_NAME;
  return JSON.stringify(isLong ? `${characters.slice(0, LONGEST_NAME - 1).join('')}…` : characters.join(''));
}

/** `the button "Save"`, or `an unnamed button`. */
export function controlPhrase({ role, name }: Control): string {
  const kind = Object.hasOwn(KINDS, role) ? KINDS[role] : role;
  return name.trim() ? `the ${kind} ${quoted(name)}` : `an unnamed ${kind}`;
}

export function capitalised(phrase: string): string {
  return phrase.charAt(0).toUpperCase() + phrase.slice(1);
}
