import { ACTIONS, type Call, opensTab, type Result } from '../../actions/catalog.ts';
import { PosternError } from '../../actions/errors.ts';
import { type FileArgument, type LoadedFile, placeInFile } from '../../actions/files.ts';
import { addressOf } from '../../actions/ids.ts';
import type { Reply } from '../../actions/reply.ts';
import { checkSpoken } from '../../actions/wire/versions.ts';
import { decide } from '../../authz/decide.ts';
import { isAllowable, parseDestination } from '../../authz/origins.ts';
import { originNotAllowed } from '../../authz/tabs.ts';
import type { LinkedBrowser } from '../daemon/browsers.ts';
import type { Core } from '../daemon/core.ts';
import type { ToolContext } from '../plugin.ts';
import { type Operation, perform } from './operation.ts';
import { readFile } from './read-file.ts';
import { findTarget } from './target.ts';

type CallLocation = Pick<Operation, 'browser' | 'tab' | 'site'>;

/** The call as the browser gets it, with file contents as checked bytes beside it. */
function withFiles(
  core: Core,
  agent: string,
  call: Call,
  offered: readonly LoadedFile[],
): Pick<Operation, 'call' | 'files'> {
  const field = call.action === 'upload' ? 'files' : 'attachments';
  const named = (call.args as Record<string, FileArgument[] | undefined>)[field];
  if (!named) return { call };
  const args = { ...call.args, [field]: named.map(({ base64: _, ...facts }) => facts) };
  return { call: { ...call, args } as Call, files: core.artifacts.load(agent, field, named, offered) };
}

/** One tool call on its way to a browser: where it goes, whether it may, and the journal's record of a refusal. */
export class Route {
  readonly #ownOrigins: string[];
  /** As much as is known, for the journal. */
  #location: Partial<CallLocation> = {};
  #granted = false;

  constructor(
    private readonly core: Core,
    private readonly context: ToolContext,
    private readonly call: Call,
    ownOrigin: string,
  ) {
    this.#ownOrigins = [ownOrigin, ...core.browsers.all().flatMap(({ url }) => url ?? [])];
  }

  async follow(offered: readonly LoadedFile[]): Promise<Reply> {
    const call = this.call;
    const place = call.action === 'read' && placeInFile(call.args);
    try {
      this.#refuseIfAllAreOff();
      if (call.action === 'tabs') return await this.#listTabs();
      if (call.action === 'artifacts') return await this.#listArtifacts(Boolean(call.args.request));
      if (place)
        return await readFile(this.core, this.context, place, offered, (at) => Object.assign(this.#location, at));
      const contents = withFiles(this.core, this.context.agent, call, offered);
      return this.#keepFile(await this.#forward(await this.#locate(), contents));
    } catch (thrown) {
      if (!this.#granted && thrown instanceof PosternError) {
        const { browser, site } = this.#location;
        const refusal = { decision: `deny: ${thrown.code}`, outcome: thrown.code };
        const action = place ? 'read_file' : call.action;
        this.core.record({ browser: browser?.name, agent: this.context.agent, site, action, ...refusal });
      }
      throw thrown;
    }
  }

  #keepFile({ file, ...reply }: Reply): Reply {
    if (!file || this.call.action !== 'download') return reply;
    const facts = this.core.artifacts.addDownload(this.context.agent, file);
    return { ...reply, head: { ...reply.head, ...facts, type: file.type } };
  }

  /** Before anything else, so that a paused agent is told so, whatever it asks for. */
  #refuseIfAllAreOff(): void {
    const request = { effect: 'none', agent: this.context.agent, origin: '' } as const;
    const decisions = this.core.browsers.all().map(({ state }) => decide(state.policy, request, Date.now()));
    const [refusal] = decisions.every(({ verdict }) => verdict === 'deny') ? decisions : [];
    if (refusal?.verdict === 'deny') throw new PosternError(refusal.code, refusal.reason);
  }

  async #locate(): Promise<CallLocation> {
    const call = this.call;
    const { url } = call.args as { url?: string };
    const destination = url === undefined ? undefined : parseDestination(url, this.#ownOrigins).origin;
    this.#location = { site: destination };
    if (opensTab(call)) return { browser: await this.core.browsers.choose(call.args.browser), site: destination };
    const { browser, tab, origin } = await findTarget(this.core, this.context.agent, call);
    return { browser, tab, site: destination ?? origin };
  }

  /** `ask` goes on like `allow`: the extension decides again, and it is the one that can ask. */
  #forward(location: CallLocation, contents: Pick<Operation, 'call' | 'files'> = { call: this.call }): Promise<Reply> {
    this.#location = location;
    const { action, args } = this.call;
    const { effect, version } = ACTIONS[action];
    const { browser, site = '' } = location;
    checkSpoken(action, version, 'extension', browser.actions[action]);
    const { go } = args as { go?: string };
    const throughHistory = go === 'back' || go === 'forward';
    const request = {
      effect,
      agent: this.context.agent,
      origin: site,
      throughHistory,
      readsFile: action === 'download',
    };
    const decision = decide(browser.state.policy, request, Date.now());
    if (decision.verdict === 'deny') {
      throw decision.code === 'site_not_allowed'
        ? this.#refuseSite(location, decision.reason)
        : new PosternError(decision.code, decision.reason);
    }
    this.#granted = true;
    return perform(this.core, this.context, {
      ...location,
      ...contents,
      decision: `${decision.verdict}: ${decision.reason}`,
    });
  }

  #refuseSite({ browser, tab, site: origin = '' }: CallLocation, reason: string): PosternError {
    if (isAllowable(origin, this.#ownOrigins))
      browser.remote.notify('requestSite', { agent: this.context.agent, origin });
    if (tab && (this.call.args as { url?: string }).url === undefined) return originNotAllowed(tab, origin);
    const next = 'A request to allow it is waiting in Postern. Tell the owner, then call again.';
    return new PosternError('site_not_allowed', reason, { next, details: { origin } });
  }

  /** A browser that is switched off or does not answer hides no other's tabs. */
  async #listTabs(): Promise<Reply> {
    const { browsers } = this.core;
    const connected = await browsers.awaitAll();
    if (connected.length === 0) {
      const { message, next } = browsers.absence().failure;
      return { head: { tabs: [], browsers: [], next: `${message} ${next}` } };
    }
    const answers = await Promise.allSettled(connected.map((browser) => this.#tabsOf(browser)));
    const failures = answers.filter((answer) => answer.status === 'rejected');
    if (failures.length === answers.length) throw failures[0]?.reason;
    const tabs = answers.flatMap((answer) => (answer.status === 'fulfilled' ? answer.value : []));
    const unlisted = answers.flatMap((answer, index) =>
      answer.status === 'rejected'
        ? { browser: connected[index]?.name, error: this.core.explain(answer.reason).error }
        : [],
    );
    return { head: { tabs, browsers: connected.map(({ name }) => name), ...(unlisted.length > 0 && { unlisted }) } };
  }

  async #tabsOf(browser: LinkedBrowser): Promise<Result<'tabs'>['tabs']> {
    const { tabs } = ACTIONS.tabs.result.parse((await this.#forward({ browser })).head);
    return tabs.map((tab) => ({ ...tab, browser: browser.name }));
  }

  /** The owner is asked in the browser where the agent last worked, or else the first. */
  async #listArtifacts(ask: boolean): Promise<Reply> {
    const { artifacts, browsers, tabOwners } = this.core;
    const { agent } = this.context;
    if (!ask) return { head: { artifacts: artifacts.list(agent) } };
    const last = addressOf(tabOwners.last(agent) ?? '');
    const browser = (last && browsers.get(last.browser)) ?? (await browsers.awaitAll())[0];
    if (!browser) throw browsers.absence();
    const { head } = await this.#forward({ browser });
    artifacts.claim(agent, ACTIONS.artifacts.result.parse(head).picked ?? []);
    return { head: { ...head, artifacts: artifacts.list(agent) } };
  }
}
