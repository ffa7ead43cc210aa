// One of Chrome's tabs, with its debugger and the ports to its documents.
import type { HoverStyles } from '../../shared/page-calls/snapshot.ts';
import { BoundedMap } from '../lib/bounded-map.ts';
import { Debugger } from './debugger.ts';
import type { NavigationStep, Navigations } from './navigations.ts';
import { PagePort } from './page-port.ts';

export type TabInfo = chrome.tabs.Tab;
export type ListedFrame = chrome.webNavigation.GetAllFrameResultDetails;

/** One document in a tab, and the documents around it. */
export interface FrameInfo {
  readonly frameId: number;
  readonly documentId: string;
  readonly origin: string;
  readonly parent?: FrameInfo;
}

/** What is known of a document, and could be found out again. */
export interface DocumentNotes {
  /** The handle of its frame's element, in the parent document. */
  holder?: string;
  isPainting?: boolean;
  listenersNoted?: Promise<unknown>;
  windowOpenWrapped?: Promise<unknown>;
  newWindowsWrapped?: Promise<unknown>;
  formSubmitWrapped?: Promise<unknown>;
  socketSendWrapped?: Promise<unknown>;
}

/** Chrome does not say when a document is gone for good. */
const DOCUMENTS_REMEMBERED = 200;

export class ChromeTab {
  readonly debugger: Debugger;
  readonly #ports = new Map<string, Promise<PagePort>>();
  readonly #notes = new BoundedMap<string, DocumentNotes>(DOCUMENTS_REMEMBERED);
  #secrets: readonly string[] = [];

  constructor(
    readonly id: number,
    private readonly navigations: Navigations,
    /** By origin, for all tabs. */
    readonly hoverStyles: Map<string, HoverStyles>,
    private readonly onSecret: (value: string) => void,
  ) {
    this.debugger = new Debugger(id);
    this.debugger.released.on(() => {
      for (const port of this.#ports.values()) port.then((open) => open.ask({ name: 'stopMonitor' })).catch(() => {});
    });
  }

  /** Rejects once the tab has closed. */
  info(): Promise<TabInfo> {
    return chrome.tabs.get(this.id);
  }

  /** Returns null if there is no such frame. */
  frame(frameId = 0): Promise<chrome.webNavigation.GetFrameResultDetails | null> {
    return chrome.webNavigation.getFrame({ tabId: this.id, frameId }).catch(() => null);
  }

  async frames(): Promise<ListedFrame[]> {
    const listed = await chrome.webNavigation.getAllFrames({ tabId: this.id }).catch(() => null);
    return (listed ?? []).filter(({ documentLifecycle }) => documentLifecycle === 'active');
  }

  /** The debugger's own ID for the top frame. */
  async topFrameId(): Promise<string | undefined> {
    return (await chrome.debugger.getTargets()).find(({ tabId }) => tabId === this.id)?.id;
  }

  onNavigation(listener: (navigation: NavigationStep) => void): () => void {
    return this.navigations.on(this.id, listener);
  }

  isConnected(documentId: string): boolean {
    return this.#ports.has(documentId);
  }

  port(documentId: string): Promise<PagePort> {
    const listener = { onSecret: this.onSecret, onClosed: () => this.#ports.delete(documentId) };
    const port =
      this.#ports.get(documentId) ?? PagePort.open(this.id, documentId, listener).then((open) => this.#tell(open));
    this.#ports.set(documentId, port);
    return port;
  }

  /** Tells each document, now and before its first call, which secrets of the tab's others it must mask. */
  tellSecrets(secrets: readonly string[]): void {
    this.#secrets = secrets;
    for (const port of this.#ports.values()) port.then((open) => this.#tell(open)).catch(() => undefined);
  }

  #tell(port: PagePort): PagePort {
    if (this.#secrets.length > 0) port.ask({ name: 'knowSecrets', params: this.#secrets }).catch(() => undefined);
    return port;
  }

  notesOn(documentId: string): DocumentNotes {
    const notes = this.#notes.get(documentId) ?? {};
    this.#notes.set(documentId, notes);
    return notes;
  }

  /** In the page's own world, and not the isolated one. */
  runInPage(documentId: string, func: (argument: string) => void, argument: string): Promise<unknown> {
    const target = { tabId: this.id, documentIds: [documentId] };
    return chrome.scripting.executeScript({ target, world: 'MAIN', injectImmediately: true, func, args: [argument] });
  }

  /** Has Chrome itself block the tab's writes and new sockets, which needs no debugger and sees no body. */
  setFence(isUp: boolean): Promise<void> {
    // A rule that excludes no type leaves the top frame's forms out. A new socket's method counts as CONNECT.
    const action = { type: 'block' } as const;
    const tabIds = [this.id];
    const rules: chrome.declarativeNetRequest.Rule[] = [
      {
        id: this.id,
        action,
        condition: { tabIds, excludedRequestMethods: ['get', 'head', 'options'], excludedResourceTypes: ['font'] },
      },
    ];
    return chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds: [this.id], addRules: isUp ? rules : [] });
  }

  loadWithoutDebugger(url: string): Promise<unknown> {
    return chrome.tabs.update(this.id, { url });
  }

  /** Chrome would ask "Leave site?" in a tab that it first brings to the front, so the page is unloaded unasked. */
  async close(): Promise<void> {
    const discarded = await chrome.tabs.discard(this.id).catch(() => undefined);
    await chrome.tabs.remove(discarded?.id ?? this.id).catch(() => undefined);
  }
}
