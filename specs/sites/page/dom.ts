// The stand-ins hold their nodes and state in variables and style them by `x-` classes. No hook is ever read back, so
// any one can go missing while the page keeps working, as after a redesign.

export const boot = JSON.parse(document.getElementById('boot')?.textContent ?? '');

export type Child = Node | string | false | undefined;
type Attributes = Record<string, string | undefined | ((event: never) => unknown)>;

const SIMPLE_SELECTOR = /([.#])([\w-]+)|\[([\w-]+)(?:=([^\]]*))?\]/g;

export function t(english: string, german: string): string {
  return boot.options.language === 'de' ? german : english;
}

/** A class as the page has it. Those that style the stand-in, and those that travel in a mail, are never generated. */
export function className(name: string): string {
  const { classes } = boot.options;
  if (!classes || /^(x-|gmail_)/.test(name)) return name;
  if (classes === 'suffixed') return `${name}-ql-b7`;
  return `q${[...name].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 1_679_616, 7).toString(36)}`;
}

/** `h('div.a#b[role=row]', { title, onclick }, …children)`. */
export function h<Made extends HTMLElement = HTMLElement>(
  spec: string,
  attributes: Attributes = {},
  ...children: Child[]
): Made {
  const element = document.createElement(/^[\w-]+/.exec(spec)?.[0] ?? 'div') as Made;
  for (const [, sign, word, name, value] of spec.matchAll(SIMPLE_SELECTOR)) {
    if (sign === '.') element.classList.add(className(word));
    else element.setAttribute(sign ? 'id' : name, word ?? value ?? '');
  }
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.slice(2), value as EventListener);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  fill(element, ...children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

/** A control that answers a click, and Enter or Space while it has the focus. */
export function control(
  spec: string,
  act: () => unknown,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElement {
  const element = h(`${spec}.x-control`, { tabindex: '0', ...attributes }, ...children);
  element.addEventListener('click', (event) => {
    event.stopPropagation();
    act();
  });
  element.addEventListener('keydown', (event) => {
    if (event.target !== element || event.ctrlKey || event.metaKey || !['Enter', ' '].includes(event.key)) return;
    event.preventDefault();
    act();
  });
  return element;
}

/** A control that shows only a picture. */
export function icon(spec: string, label: string, act: () => unknown, ...children: Child[]): HTMLElement {
  return control(`${spec}.x-icon`, act, { 'aria-label': label, 'data-tooltip': label }, ...children);
}

export function show(element: HTMLElement, shown: boolean): void {
  element.style.display = shown ? '' : 'none';
}

let closeMenu = (): void => {};

/** A menu at the end of the body, which a choice, Escape or a press elsewhere closes. */
export function openMenu(spec: string, anchor: Element, items: (close: () => void) => Child[]): void {
  closeMenu();
  const leaving = new AbortController();
  const close = (): void => {
    leaving.abort();
    menu.remove();
  };
  const menu = h(`${spec}.x-menu`, {}, ...items(close));
  document.body.append(menu);
  const { left, bottom } = anchor.getBoundingClientRect();
  menu.style.left = `${Math.min(left, innerWidth - menu.offsetWidth)}px`;
  menu.style.top = `${Math.min(bottom, innerHeight - menu.offsetHeight)}px`;
  const { signal } = leaving;
  addEventListener('mousedown', (event) => menu.contains(event.target as Node) || close(), { signal });
  addEventListener('keydown', (event) => event.key === 'Escape' && close(), { signal });
  closeMenu = close;
}

/** A modal dialog whose last button has the focus. Each button closes it. */
export function openDialog(
  spec: string,
  content: Child[],
  buttons: [spec: string, label: string, act?: () => unknown][],
): void {
  const made = buttons.map(([button, label, act]) => {
    const choose = (): void => {
      backdrop.remove();
      act?.();
    };
    return control(button, choose, {}, label);
  });
  const onkeydown = (event: KeyboardEvent): unknown => event.key === 'Escape' && backdrop.remove();
  const dialog = h(`${spec}.x-dialog[aria-modal=true]`, { onkeydown }, ...content, h('div.x-row', {}, ...made));
  const backdrop = h('div.x-backdrop', {}, dialog);
  document.body.append(backdrop);
  made.at(-1)?.focus();
}

/** An editor's text, one line for each block or `<br>`. */
export function linesOf(editor: Element, textOf: (element: Element) => string | undefined = () => undefined): string {
  let text = '';
  const endLine = (): void => {
    if (text && !text.endsWith('\n')) text += '\n';
  };
  const visit = (node: Node): void => {
    if (!(node instanceof Element)) text += node.textContent;
    else if (node.localName === 'br') text += '\n';
    else if (textOf(node) !== undefined) text += textOf(node);
    else {
      const block = ['div', 'p', 'blockquote', 'li', 'pre'].includes(node.localName);
      if (block) endLine();
      node.childNodes.forEach(visit);
      if (block) endLine();
    }
  };
  editor.childNodes.forEach(visit);
  return text.replaceAll('\u00a0', ' ').replace(/\n+$/, '');
}

/** Takes the selector's last part (a class, an ID or an attribute) off whatever matches it, now and from now on. */
function removeHook(hook: string): void {
  const [, sign, word, name] = [...hook.matchAll(SIMPLE_SELECTOR)].at(-1) ?? [];
  const strip = (): void => {
    for (const element of document.querySelectorAll(hook)) {
      if (sign === '.') element.classList.remove(word);
      else element.removeAttribute(sign ? 'id' : name);
    }
  };
  new MutationObserver(strip).observe(document, { subtree: true, childList: true, attributes: true });
  strip();
}

/** What every stand-in offers to the test. */
export const commonCalls = {
  removeHook,
  /** How many elements match, to tell whether a hook is in use. */
  count: (selector: string): number => document.querySelectorAll(selector).length,
  /** Clicks the last visible match, as the owner would. */
  click(selector: string): void {
    const match = [...document.querySelectorAll<HTMLElement>(selector)].findLast((one) => one.checkVisibility());
    if (!match) throw new Error(`nothing visible matches ${selector}`);
    match.click();
  },
};

if (boot.options.without) removeHook(boot.options.without);
