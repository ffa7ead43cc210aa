// The worker's real state, core and form sealer in Node, over a platform that only records what it is asked.
// It tests the rules and their order. What Chrome does with the input is for the browser tests.
import { Dispatcher } from '../../extension/worker/core/dispatch.ts';
import { runOnTab } from '../../extension/worker/core/operation.ts';
import { digestOf } from '../../extension/worker/core/sealer.ts';
import { SendReporter } from '../../extension/worker/core/send-reporter.ts';
import { Emitter } from '../../extension/worker/lib/emitter.ts';
import { SEALERS } from '../../extension/worker/send/seal.ts';
import { createState } from '../../extension/worker/state/state.ts';

export const SHOP = 'https://shop.test';
/** The forms are in a frame of this origin, inside the shop's page. */
export const PAYMENTS = 'https://payments.test';

const FRAMES = [
  { frameId: 0, documentId: 'top', url: `${SHOP}/` },
  { frameId: 1, documentId: 'inner', url: `${PAYMENTS}/`, parentDocumentId: 'top' },
];
const NO_TEXT = { lines: [], errors: [], doubts: [] };
const NEVER = new Promise(() => {});

/** What outlives a worker: the disk, the page, and what the bridge was told. */
export class WorkerBench {
  /** For each press of the mouse, the handle of the form whose button it was on. */
  clicks = [];
  /** Every call that reached the page or the debugger. */
  calls = [];
  /** The bridge's copy of each send's result. */
  settled = new Map();
  /** What each form's one field holds. */
  values = {};
  /** Answers that the page gives in place of its own. */
  answers = {};
  /** Called with `read`, `marker` or `click` just after each has happened. */
  onStep = (_step) => {};
  state;
  dispatcher;
  tab;
  #disk = new Map();
  #life;
  #armed;
  #requests;
  #clicked = () => {};

  static async start() {
    const bench = new WorkerBench();
    await bench.restart();
    const { policy, tabs } = bench.state;
    const sites = [SHOP, PAYMENTS].map((origin) => ({ origin, mode: 'ask' }));
    await policy.update({ sites, switches: { enabled: true, pageControl: true, sending: true } });
    await tabs.adoptBrowserNumber(1);
    bench.tab = (await tabs.hold(7, { owner: 'a', shared: false })).id;
    return bench;
  }

  /** The running worker stops where it is, as when Chrome ends it: nothing that it asks is ever answered. */
  crash() {
    if (this.#life) this.#life.isDead = true;
  }

  async restart() {
    this.crash();
    const life = { isDead: false };
    this.#life = life;
    const whileAlive =
      (work) =>
      async (...args) => {
        const result = life.isDead ? NEVER : await work(...args);
        return life.isDead ? NEVER : result;
      };
    this.state = createState(this.#browser(whileAlive));
    await this.state.ready;
    const request = whileAlive(
      (name, { id, settlement }) => name === 'sendSettled' && this.settled.set(id, settlement),
    );
    this.state.bridge.connection = {
      remote: { request, notify() {} },
      epoch: 'e',
      closed: new AbortController().signal,
    };
    this.dispatcher = new Dispatcher(this.state, SEALERS, new SendReporter(this.state));
  }

  run(effect, act) {
    return runOnTab(
      this.state,
      { tab: this.tab, agent: 'a', effect, withinMs: 25_000, call: { action: 'activate', args: { ref: 'e11a' } } },
      act,
    );
  }

  /** Seals the form with this handle as it is now. */
  seal(handle, snapshotId) {
    const { ledger } = this.state;
    const target = { kind: 'form', frameId: 1, documentId: 'inner', handle, expect: 'Paid' };
    return this.run('prepare', async (context) => {
      const reading = await SEALERS.form.read(context, target);
      const digest = await digestOf(ledger.concealingKey, this.tab, target, reading);
      const seal = { snapshotId, digest, agent: 'a', tab: this.tab, site: PAYMENTS, target, payload: reading.payload };
      await ledger.update(({ seals }, at) => seals.set(snapshotId, { ...seal, at }));
      return seal;
    });
  }

  #answer({ name, params }) {
    this.calls.push(name);
    if (name in this.answers) return this.answers[name];
    const fields = [{ label: 'Amount', value: this.values[params?.handle] ?? '1' }];
    const form = {
      method: 'POST',
      target: `${PAYMENTS}/`,
      control: 'Pay',
      fields,
      hidden_fields: 0,
      context: '',
      concealed: [],
    };
    const afterClick = (answer) => {
      const earlier = this.#clicked;
      return new Promise((resolve) => {
        this.#clicked = () => resolve(earlier() ?? answer);
      });
    };
    const echo = { typed: [], phrases: [], longest: [], edits: [], fieldNames: [], address: PAYMENTS };
    if (name === 'readForm') this.onStep('read');
    if (name === 'armForm') this.#armed = params.handle;
    if (name === 'watchText') return afterClick({ ...NO_TEXT, found: 'Paid', lines: ['Paid'] });
    if (name === 'awaitVerdict') return afterClick({ got: 'all' });
    return {
      readForm: form,
      armForm: { actionPoint: { id: 1, x: 5, y: 5 }, reading: form, before: NO_TEXT, echo },
      documentFacts: { loadedAt: 0, protocol: 'h2' },
      indexInParent: 0,
      frameAtIndex: 'holder',
      pointThroughFrame: params?.point,
      removeInterceptor: { got: 'nothing' },
    }[name];
  }

  #sendInput(method, params) {
    this.calls.push(method);
    if (params.type !== 'mousePressed') return;
    this.clicks.push(this.#armed);
    this.onStep('click');
    const request = { id: `${this.clicks.length}`, url: `${PAYMENTS}/`, type: 'Document' };
    this.#requests.emit({ ...request, phase: 'sent', method: 'POST' });
    this.#requests.emit({ ...request, phase: 'answered', status: 200 });
    this.#clicked();
  }

  #write(entries) {
    for (const { store, key, value } of entries) {
      if (value === undefined) this.#disk.delete(`${store} ${key}`);
      else this.#disk.set(`${store} ${key}`, structuredClone(value));
    }
    if (entries.some(({ value }) => value?.stage?.name === 'attempting')) this.onStep('marker');
  }

  #browser(whileAlive) {
    const disk = this.#disk;
    const database = {
      get: async (store, key) => disk.get(`${store} ${key}`),
      getAll: async (store) => [...disk].flatMap(([key, value]) => (key.startsWith(`${store} `) ? value : [])),
      deleteAll: async () => {},
      write: whileAlive((entries) => this.#write(entries)),
    };
    const stored = (key) => ({
      load: () => database.get('values', key),
      save: (value) => database.write([{ store: 'values', key, value }]),
      remove() {},
    });
    this.#requests = new Emitter();
    const tab = {
      info: async () => ({ url: `${SHOP}/`, groupId: 1 }),
      frame: async () => FRAMES[0],
      frames: async () => FRAMES,
      isConnected: () => true,
      notesOn: (
        (notes) => () =>
          notes
      )({ isPainting: true }),
      port: async () => ({ ask: whileAlive((call) => this.#answer(call)) }),
      debugger: {
        events: new Emitter(),
        detached: new Emitter(),
        send: async () => {},
        signals: {},
        hold: () => () => {},
        network: { requests: this.#requests, showBodies: async () => () => {}, intercept: async () => () => {} },
        use: () => ({ prepared: Promise.resolve() }),
        sendInput: whileAlive((method, params) => this.#sendInput(method, params)),
      },
    };
    return {
      stores: { database: () => database, lasting: stored, session: stored },
      groups: { load() {}, join: () => 1, leave() {} },
      secretSeen: new Emitter(),
      tab: () => tab,
      permits: () => true,
      releaseDebugger() {},
    };
  }
}
