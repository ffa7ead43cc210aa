// A composer's structure as a page of its own, safe to publish: every text, address and ID is replaced by a stand-in.
import type { SiteProfile } from '../../../../actions/profile.ts';
import type { ProfileCheck } from '../../../shared/page-calls/sites.ts';
import { addressesIn } from '../../../shared/sites/addresses.ts';
import { DIALOG } from '../../dom/roles.ts';
import { isSecret } from '../../dom/secrets.ts';
import { accountIfKnown } from '../../profile/account.ts';
import { type Composer, openComposers } from '../../profile/composers.ts';
import { channelName, destinationOf } from '../../profile/message.ts';
import { findAll } from '../../profile/selectors.ts';
import { isRendered, isVisible } from '../../visibility/index.ts';

/** A site's authors write these, and not its users. */
const VOCABULARY =
  /^(class|role|type|name|data-qa|data-test(-?id)?|command|method|contenteditable|tabindex|aria-haspopup)$/;
const STATE = /^(true|false|[01])$/;
const LEFT_OUT = 'script, style, link, noscript, template, object, embed, svg *, postern-guide';
const ACTS = /^(on.*|style|srcdoc|srcset|action|formaction|http-equiv|is)$/;
const MOST_ELEMENTS = 5000;
const AROUND_EDITOR = 8;

class Scrubber {
  readonly #standIns = new Map<string, string>();
  #elements = 0;

  /** `literals` are the words of the profile's own selectors, and `personal` those that name someone on this page. */
  constructor(
    private readonly literals: ReadonlySet<string>,
    private readonly personal: readonly string[],
    readonly page: Document,
  ) {}

  /** The same words get the same stand-in, so what was equal in the page is equal here. */
  text(original: string): string {
    const value = original.trim();
    if (!value) return original && ' ';
    const addresses = addressesIn(value);
    if (addresses.length > 0)
      return addresses.map((address) => `${this.#standIn('person', address)}@example.test`).join(', ');
    return this.#standIn('text', value);
  }

  shell(element: Element, isContent = false): Element {
    const copy = this.page.createElement(/^[a-z][a-z\d-]*$/.test(element.localName) ? element.localName : 'span');
    for (const { name, value } of element.attributes) {
      if (!ACTS.test(name) && /^[a-z][a-z_-]*\d?$/.test(name) && !this.#isPersonal(name))
        copy.setAttribute(name, this.#value(name, value, isContent));
    }
    if (element instanceof HTMLInputElement && !element.matches('[type=checkbox], [type=radio]'))
      copy.setAttribute(
        'value',
        isSecret(element) || element.type === 'file' ? '' : this.#value('value', element.value, false),
      );
    if (getComputedStyle(element).display === 'none') copy.setAttribute('style', 'display:none');
    return copy;
  }

  tree(node: Node, isContent = false): Node[] {
    if (node instanceof Text) return [this.page.createTextNode(this.text(node.data))];
    if (!(node instanceof Element) || node.matches(LEFT_OUT) || ++this.#elements > MOST_ELEMENTS) return [];
    const copy = this.shell(node, isContent);
    const holdsContent = isContent || (node instanceof HTMLElement && node.isContentEditable);
    if (node instanceof HTMLTextAreaElement) copy.textContent = isSecret(node) ? '' : this.text(node.value);
    else copy.append(...[...node.childNodes].flatMap((child) => this.tree(child, holdsContent)));
    return [copy];
  }

  /** In a body, even a class may be a sender's own words. */
  #value(name: string, value: string, isContent: boolean): string {
    const isKept = (word: string): boolean =>
      this.literals.has(word) ||
      (!isContent &&
        VOCABULARY.test(name) &&
        /^(-1|[\w-]{1,60})$/.test(word) &&
        !/\d{3}/.test(word) &&
        !this.#isPersonal(word));
    if (name === 'class')
      return value
        .split(/\s+/)
        .filter(Boolean)
        .map((word) => (isKept(word) ? word : this.#standIn('class', word)))
        .join(' ');
    if (value === '' || STATE.test(value) || (name !== 'value' && isKept(value))) return value;
    return name === 'id'
      ? this.#standIn('id', value)
      : name === 'src' || name === 'href'
        ? `#${this.#standIn('address', value)}`
        : this.text(value);
  }

  #isPersonal(word: string): boolean {
    const pieces = word
      .replace(/(?<=[a-z])(?=[A-Z])/g, '-')
      .toLowerCase()
      .split(/[_-]/);
    return !this.literals.has(word) && this.personal.some((name) => pieces.includes(name));
  }

  #standIn(kind: string, original: string): string {
    const standIn = this.#standIns.get(`${kind} ${original}`) ?? `${kind}${this.#standIns.size + 1}`;
    this.#standIns.set(`${kind} ${original}`, standIn);
    return standIn;
  }
}

/** Where the profile finds none, which is when a report is most needed: around the largest box for writing in. */
function likelyComposer(): Element | undefined {
  const areaOf = (box: Element): number => box.clientWidth * box.clientHeight;
  const [box] = findAll(document, 'textarea, [contenteditable]:not([contenteditable=false])')
    .filter(isVisible)
    .sort((one, other) => areaOf(other) - areaOf(one));
  let around = box?.parentElement;
  for (let depth = 1; depth < AROUND_EDITOR && around?.parentElement && !around.matches(`${DIALOG}, body`); depth++)
    around = around.parentElement;
  return around ?? undefined;
}

function personalWords(root: Element, profile: SiteProfile | undefined, composer: Composer | undefined): string[] {
  const names = [
    profile && accountIfKnown(profile, document),
    composer && channelName(composer),
    composer && destinationOf(composer).channel,
    ...addressesIn(root.outerHTML).map((address) => address.replace(/\.\w+$/, '')),
    location.hostname.split('.').slice(0, -2).join(' '),
  ];
  return (
    names
      .join(' ')
      .toLowerCase()
      .match(/[\p{L}\p{N}]{3,}/gu) ?? []
  );
}

export function captureComposer({ profile, hooks = [] }: Partial<ProfileCheck>): string | undefined {
  const composer = profile && openComposers(profile).at(-1);
  const root = composer?.root ?? likelyComposer();
  if (!root) return undefined;
  const selectors = hooks.map(({ finder }) => (typeof finder === 'string' ? finder : (finder.selector ?? '')));
  const page = document.implementation.createHTMLDocument('A composer, captured by Postern');
  const scrubber = new Scrubber(
    new Set(selectors.join(' ').match(/[\w-]+/g)),
    personalWords(root, profile, composer),
    page,
  );

  const shells = new Map<Element, Element>();
  function place(element: Element, copy: Node[]): void {
    const parent = element.parentElement;
    const known = parent && shells.get(parent);
    if (!parent || parent === document.head) page.head.append(...copy);
    else if (parent === document.documentElement) page.body.replaceWith(...copy);
    else if (known) known.append(...copy);
    else {
      const shell = scrubber.shell(parent);
      shells.set(parent, shell);
      shell.append(...copy);
      place(parent, [shell]);
    }
  }
  // What the composer's hooks read elsewhere in the page comes too, each inside its bare ancestors.
  const elsewhere = hooks
    .filter(({ name, finder }) => name.startsWith('account.') || (name.startsWith('composer.') && Object(finder).in))
    .flatMap(({ finder }) =>
      findAll(document, Object(finder).selector)
        .filter((each) => isRendered(each) || each.matches('meta'))
        .slice(0, 1),
    );
  const parts = [...new Set([root, ...elsewhere])];
  for (const part of parts.filter((each) => !parts.some((other) => other !== each && other.contains(each))))
    place(part, scrubber.tree(part));
  return `<!doctype html>\n${page.documentElement.outerHTML}\n`;
}
