// For tests of many small forms on one site, each at paths of its own.
import { refIn, type ToolResult } from './agent.ts';
import { type PageServer, type Route, servePages } from './pages.ts';
import { type Sealed, Sender } from './sender.ts';

export const TITLE = 'Paint the north fence';
export const FORM = '<form method=post action=add><label>Title <input name=title></label><button>Go</button></form>';

export function status(code: number, text = '', headers = {}): Route {
  return (_request, response) => void response.writeHead(code, headers).end(text);
}

export function redirect(location: string): Route {
  return status(303, '', { location });
}

/** A page with no form, whose button runs `script`. `add()` posts the title, and `say()` shows a text. */
export function scripted(script: string, more = ''): string {
  return `<label>Title <input id=box></label><button id=go>Go</button><p id=out></p>${more}<script>
    const add = (path = 'add') => fetch(path, { method: 'POST', body: JSON.stringify({ title: box.value }) });
    const say = (text) => { out.textContent = text; };
    const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    go.onclick = async () => { ${script} };
  </script>`;
}

export interface OpenForm {
  page: ToolResult;
  /** The bodies that the server got at `add`. */
  posts(): string[];
}

export class FormDesk {
  #forms = 0;

  static async start(): Promise<FormDesk> {
    const [sender, site] = await Promise.all([Sender.start(), servePages({ '/': 'Forms' })]);
    await sender.setup.owner.allow(site.origin, 'Act');
    return new FormDesk(sender, site);
  }

  private constructor(
    readonly sender: Sender,
    readonly site: PageServer,
  ) {}

  /** Opens `routes.page` as the agent's only tab, and fills in its title, if it has that field. */
  async open(routes: Record<string, Route>): Promise<OpenForm> {
    const { sender, site } = this;
    const folder = `/form-${++this.#forms}/`;
    for (const [name, route] of Object.entries(routes)) site.routes[folder + name] = route;
    const page = await sender.openAlone(`${site.origin}${folder}page`);
    if (page.text.includes('textbox "Title"')) {
      await sender.agent.must('fill', { fields: [{ ref: refIn(page, 'Title'), value: TITLE }] });
    }
    const isPost = ({ method, path }): boolean => method === 'POST' && path.split('?')[0] === `${folder}add`;
    return { page, posts: () => site.requests.filter(isPost).map(({ body }) => body) };
  }

  /** Seals the button "Go", and puts it before the owner. */
  ask({ page }: OpenForm, expect?: string): Promise<Sealed> {
    return this.sender.submit({ ref: refIn(page, 'Go'), expect });
  }

  async submit(routes: Record<string, Route>, expect?: string): Promise<ToolResult> {
    const form = await this.open(routes);
    return { ...(await this.sender.send({ ref: refIn(form.page, 'Go'), expect })), posts: form.posts };
  }
}
