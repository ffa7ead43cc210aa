// Which fields go with a control. A form says so itself. Elsewhere it is a judgement, which errs on the wide side.
import { DIALOG, isEditor } from '../dom/roles.ts';
import { fieldsOf, formAround } from '../dom/submission.ts';
import { childrenOf, closest, contains, descendants, inDocumentOrder, parentOf } from '../dom/tree.ts';
import { viewOf } from '../elements/drawn-editors.ts';
import { isRendered } from '../visibility/index.ts';

export const BUTTON = 'button, [role=button], input:is([type=submit], [type=button], [type=image], [type=reset])';
const WIDGET = `[role=checkbox], [role=switch], [role=radio], [role=slider], [role=spinbutton], [role=combobox],
  [role=listbox], [aria-pressed]`;
export const ROW = 'tr, li, [role=row], [role=listitem]';
const SITE_LANDMARKS = `nav, search, [role=navigation], [role=search], [role=banner], [role=contentinfo],
  :is(header, footer):not(:is(main, article, section, aside, form, ${DIALOG}) *)`;

export interface Group {
  /** The dialog that the control is in, or the body. */
  region: Element;
  /** The smallest element that holds the control and the fields around it. */
  container: Element;
  fields: Element[];
  /** Fields that seem to belong to another button. The seal covers them unseen, in case they do not. */
  others: Element[];
}

export function isField(element: Element): boolean {
  if (element.matches('input, select, textarea')) return !element.matches(BUTTON);
  return (
    isEditor(element) ||
    viewOf(element) !== undefined ||
    (element.matches(WIDGET) && !element.querySelector('input, select'))
  );
}

/** The site's header, footer, menus and search, unless the control is in them. */
export function isSiteLandmark(element: Element, control: Element): boolean {
  return element.matches(SITE_LANDMARKS) && !contains(element, control);
}

function twinsOf(element: Element): Element[] {
  const outer = parentOf(element);
  const isAlike = (each: Node): each is Element =>
    each instanceof Element && each.localName === element.localName && each.className === element.className;
  return outer
    ? childrenOf(outer)
        .filter((each) => each !== element)
        .filter(isAlike)
    : [];
}

function ancestryOf(element: Element, upTo: Element): Element[] {
  const outer = parentOf(element);
  return element === upTo || !outer ? [] : [element, ...ancestryOf(outer, upTo)];
}

/** The other rows or cards of a list that the group is in. Each has its own button, and its own price. */
export function otherItems(control: Element, { container, region }: Group): Set<Element> {
  const others = ancestryOf(container, region).flatMap((own) => {
    const isRival = (button: Element): boolean => own.matches(ROW) || button.textContent === control.textContent;
    return twinsOf(own).filter((twin) => [...twin.querySelectorAll(BUTTON)].some(isRival));
  });
  return new Set(others);
}

function fieldsIn(part: Element): Element[] {
  return [...descendants(part)].filter(isField);
}

/** It has fields and ends in a button, as a form of its own would. */
function isSelfContained(part: Element): boolean {
  const controls = [...descendants(part)].filter((each) => isField(each) || each.matches(BUTTON));
  return (
    controls.some(isField) && controls.findLast((each) => !each.matches('[type=hidden]'))?.matches(BUTTON) === true
  );
}

/** Forms with a button of their own, and panels or rows that are built like one around the control. */
function rivalsOf(control: Element, scope: Element): Element[] {
  const forms = [...descendants(scope)].filter((each) => each.matches('form'));
  const panels = ancestryOf(control, scope).filter((own) => own.matches(ROW) || isSelfContained(own));
  return [...forms, ...panels.flatMap(twinsOf)].filter(isSelfContained);
}

function regionOf(control: Element): Element {
  return closest(control, (each) => each.matches(`${DIALOG}, body`)) ?? document.documentElement;
}

function groupOfForm(control: Element, form: HTMLFormElement): Group {
  // `elements` has those tied on by `form=`; the descendants have editors, and fields inside components.
  const inside = fieldsIn(form).filter((field) => (formAround(field) ?? form) === form);
  const tied = fieldsOf(form).filter((field) => isField(field) && !contains(form, field));
  const fields = tied.length > 0 ? [...inside, ...tied].sort(inDocumentOrder) : inside;
  const container = closest(control, (each) => contains(each, form)) ?? form;
  return { region: regionOf(control), container, fields, others: [] };
}

/** With `key`, the control is the field in which that is pressed. */
export function groupOf(control: Element, key?: string): Group {
  const form = formAround(control);
  if (form) return groupOfForm(control, form);
  const region = regionOf(control);
  if (key) return { region, container: control, fields: [control], others: [] };
  const scope = closest(control, (each) => each === region || each.matches('[role=form], main, [role=main]')) ?? region;
  const rivals = new Set(scope.matches('[role=form]') ? [] : rivalsOf(control, scope));
  const isAside = (each: Element): boolean =>
    isSiteLandmark(each, control) || (each.matches(`${DIALOG}, [type=search]`) && !contains(each, control));
  const all = fieldsIn(region).filter((field) => field !== control && !closest(field, isAside));
  const mine = new Set(all.filter((field) => contains(scope, field) && !closest(field, (each) => rivals.has(each))));
  const shown = [...mine].filter((field) => isRendered(field));
  const container = closest(control, (each) => shown.every((field) => contains(each, field))) ?? scope;
  return { region, container, fields: [...mine], others: all.filter((field) => !mine.has(field)) };
}
