// The card that tells the owner what to do next. The page can hide or imitate it, and learns nothing from it.
const STYLE = `
  :host { all: initial !important; }
  section { position: fixed; inset: auto auto 120px 16px; box-sizing: border-box; width: 300px; margin: 0; padding: 14px 16px;
    font: 14px/1.45 system-ui, sans-serif; color: light-dark(#1b1f24, #eef1f5); background: light-dark(#fff, #1f242b);
    color-scheme: light dark; border: 2px solid light-dark(#2458c6, #8fb4ff); border-radius: 10px; box-shadow: 0 6px 24px #0005; }
  section.moved { inset: 120px 16px auto auto; }
  h2 { margin: 0 0 6px; font-size: 14px; }
  p { margin: 0 0 10px; }
  p:empty { display: none; }
  [role=alert] { font-weight: 600; color: light-dark(#a1260d, #ffb4a4); }
  button { margin-right: 8px; padding: 4px 12px; font: inherit; cursor: pointer; }
  .outline { position: fixed; margin: 0; padding: 0; inset: auto; background: #2458c622; border: 2px solid #2458c6; pointer-events: none; }`;

function make<Name extends keyof HTMLElementTagNameMap>(
  name: Name,
  properties: Partial<HTMLElementTagNameMap[Name]>,
): HTMLElementTagNameMap[Name] {
  return Object.assign(document.createElement(name), properties);
}

export class Guide {
  readonly host = document.createElement('postern-guide');
  readonly #card = make('section', { popover: 'manual', ariaLabel: 'Postern' });
  readonly #words = make('p', { role: 'status' });
  readonly #problem = make('p', { role: 'alert' });
  readonly #buttons = make('div', {});
  readonly #outline = make('div', { className: 'outline', popover: 'manual' });

  constructor() {
    const root = this.host.attachShadow({ mode: 'closed' });
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    root.adoptedStyleSheets = [sheet];
    this.#card.append(
      make('h2', { textContent: 'Teaching Postern this site' }),
      this.#words,
      this.#problem,
      this.#buttons,
    );
    root.append(this.#outline, this.#card);
    document.documentElement.append(this.host);
    this.#card.showPopover();
  }

  /** Only the owner's own click works a button. */
  say(words: string, buttons: Record<string, () => void>): void {
    const move = (): unknown => this.#card.classList.toggle('moved');
    this.#words.textContent = words;
    this.complain('');
    this.outline(undefined);
    this.#buttons.replaceChildren(
      ...Object.entries({ ...buttons, Move: move }).map(([textContent, act]) =>
        make('button', { textContent, onclick: ({ isTrusted }) => void (isTrusted && act()) }),
      ),
    );
  }

  complain(problem: string): void {
    this.#problem.textContent = problem;
  }

  outline(element: Element | undefined): void {
    if (!this.host.isConnected) return;
    this.#outline.togglePopover(element !== undefined);
    const { left, top, width, height } = element?.getBoundingClientRect() ?? new DOMRect();
    this.#outline.style.cssText = `left:${left - 2}px;top:${top - 2}px;width:${width}px;height:${height}px`;
  }
}
