// These run in a page's own world, and offer to Postern's world what fires no event of its own, so that it can be held back.

export function wrapFormSubmit(eventName: string): void {
  HTMLFormElement.prototype.submit = new Proxy(HTMLFormElement.prototype.submit, {
    apply(submit, form, args) {
      const offer = new Event(eventName, { cancelable: true });
      return EventTarget.prototype.dispatchEvent.call(form, offer) ? Reflect.apply(submit, form, args) : undefined;
    },
  });
}

/** The page could write a form into such a window, so it is refused as a pop-up would be. */
export function wrapOwnWindows(eventName: string): void {
  window.open = new Proxy(window.open, {
    apply(open, self, args) {
      const [address, name, features] = [0, 1, 2].map((index) => String(args[index] ?? ''));
      const isPlain =
        /^(?!about:|javascript:|blob:)./i.test(address ?? '') &&
        /^(_blank)?$/i.test(name ?? '') &&
        /^(no(opener|referrer)|[\s,])*$/i.test(features ?? '');
      const offer = new CustomEvent(eventName, { detail: name, cancelable: true });
      return isPlain || dispatchEvent(offer) ? Reflect.apply(open, self, args) : null;
    },
  });
}

/** Chrome cannot stop what an open socket sends. Engine.IO's ping and pong only keep it alive. */
export function wrapSocketSend(eventName: string): void {
  WebSocket.prototype.send = new Proxy(WebSocket.prototype.send, {
    apply(send, socket, args) {
      const isPing = args[0] === '2' || args[0] === '3';
      const offer = new CustomEvent(eventName, { detail: socket.url, cancelable: true });
      return isPing || dispatchEvent(offer) ? Reflect.apply(send, socket, args) : undefined;
    },
  });
}

/** What these reach writes where the tab's debugger cannot stop it. `tellEvent` names each shared worker that starts. */
export function wrapChannels(eventName: string, tellEvent: string): void {
  /** Chrome refuses this port, so the page sees a connection that failed. */
  const NOWHERE = '//127.0.0.1:1';
  const isLet = (method: string, url: string): boolean =>
    dispatchEvent(new CustomEvent(eventName, { detail: `${method} ${url}`, cancelable: true }));
  function wrapConstructor(name: string, addressFor: (url: string) => string): void {
    const construct = (real: new () => object, [url, ...rest]: unknown[], target: new () => object): object =>
      Reflect.construct(real, [addressFor(new URL(String(url), document.baseURI).href), ...rest], target);
    if (name in window) Reflect.set(window, name, new Proxy(Reflect.get(window, name), { construct }));
  }
  function wrapMethod(owner: object | undefined, name: string, urlOf: (self: ServiceWorker) => string): void {
    const apply = (real: () => unknown, self: ServiceWorker, args: unknown[]): unknown =>
      isLet('MESSAGE', urlOf(self)) ? Reflect.apply(real, self, args) : Promise.resolve();
    if (owner) Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), { apply }));
  }

  wrapConstructor('WebSocket', (url) => (isLet('SOCKET', url.replace(/^http/, 'ws')) ? url : `wss:${NOWHERE}`));
  wrapConstructor('WebTransport', (url) => (isLet('SOCKET', url) ? url : `https:${NOWHERE}`));
  wrapConstructor('SharedWorker', (url) => {
    if (!isLet('SHARED-WORKER', url)) throw new DOMException('The worker was not started.', 'SecurityError');
    dispatchEvent(new CustomEvent(tellEvent, { detail: `worker ${url}` }));
    return url;
  });
  wrapMethod(window.ServiceWorker?.prototype, 'postMessage', (worker) => worker.scriptURL);
  const controller = (): string => navigator.serviceWorker.controller?.scriptURL ?? origin;
  wrapMethod(Reflect.get(window, 'SyncManager')?.prototype, 'register', controller);
}

/** Tells of each write by a timer that was set before the latest action, and how many actions ago: 0 if before them all. */
export function wrapTimers(actionEvent: string, tellEvent: string): void {
  type Method = (...args: unknown[]) => unknown;
  /** An `async` function goes on for a few microtasks after its timer's callback has returned. */
  const MICROTASKS = 12;
  let actions = 0;
  /** While an earlier timer runs: how many actions there had been when it was set. */
  let setAfter: number | undefined;
  function wrap(owner: object, name: string, rewrite: (args: unknown[]) => unknown[] | undefined): void {
    const apply = (real: Method, self: unknown, args: unknown[]): unknown =>
      Reflect.apply(real, self, rewrite(args) ?? args);
    Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), { apply }));
  }
  async function runEarlier(since: number): Promise<void> {
    setAfter = since;
    for (let left = MICROTASKS; left > 0; left--) await undefined;
    setAfter = undefined;
  }
  function tell(method: unknown, url: unknown): undefined {
    if (/^(GET|HEAD|OPTIONS)$/i.test(String(method))) return;
    const address = url instanceof Request ? url.url : String(url);
    if (setAfter === undefined || !URL.canParse(address, document.baseURI)) return;
    const detail = `timer ${new URL(address, document.baseURI)} ${setAfter && actions - setAfter}`;
    dispatchEvent(new CustomEvent(tellEvent, { detail }));
  }

  addEventListener(actionEvent, () => actions++);
  for (const name of ['setTimeout', 'setInterval'])
    wrap(window, name, ([callback, ...rest]) => {
      const since = setAfter ?? actions;
      const apply = (real: Method, self: unknown, args: unknown[]): unknown => {
        if (since < actions || since === 0) void runEarlier(since);
        return Reflect.apply(real, self, args);
      };
      return typeof callback === 'function' ? [new Proxy(callback as Method, { apply }), ...rest] : undefined;
    });
  wrap(window, 'fetch', ([url, init]) =>
    tell((init as RequestInit | undefined)?.method ?? (url instanceof Request ? url.method : 'GET'), url),
  );
  wrap(Navigator.prototype, 'sendBeacon', ([url]) => tell('POST', url));
  wrap(XMLHttpRequest.prototype, 'open', ([method, url]) => tell(method, url));
}
