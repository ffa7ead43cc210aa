// The structure that docs/architecture.md describes. Tests may import anything.

const EXTENSION = ['extension/shared', 'actions', 'authz'];

/** What each part may import besides itself. A file belongs to the longest path that it starts with. */
export const MAY_IMPORT: Record<string, string[]> = {
  actions: [],
  authz: ['actions'],
  receipts: ['actions'],
  'bridge/channel': [],
  'bridge/rpc': ['actions'],
  bridge: ['actions', 'authz', 'receipts', 'bridge/channel', 'bridge/rpc'],
  cli: ['actions', 'bridge', 'bridge/channel', 'bridge/rpc'],
  'extension/shared': ['actions', 'authz'],
  'extension/worker': [...EXTENSION, 'bridge/channel', 'bridge/rpc'],
  'extension/page': EXTENSION,
  'extension/ui': EXTENSION,
};

/** Lowest first. A folder imports itself and lower levels, and not the others on its own level. `.` is the part's root. */
export const LEVELS: Record<string, string[][]> = {
  'extension/worker': [
    ['lib'],
    ['platform'],
    ['state'],
    ['core'],
    ['send'],
    ['tools/observe'],
    ['tools/navigate'],
    ['tools/act', 'features'],
    ['tools/draft'],
    ['tools', 'link', 'tab-strip'],
    ['owner'],
    ['.'],
  ],
  'extension/page': [
    ['dom'],
    ['visibility'],
    ['elements'],
    ['refs', 'profile'],
    ['input', 'snapshot'],
    ['draft', 'seal'],
    ['features'],
    ['.'],
  ],
  'extension/ui': [['common'], ['approvals', 'copilot', 'options', 'popup']],
};

/** From outside, only their `index.ts` may be imported. */
export const SINGLE_ENTRY = ['extension/page/visibility'];

/** These also run in a browser, or must do no I/O. */
export const WITHOUT_NODE = ['actions', 'authz', 'bridge/channel', 'bridge/rpc', 'extension'];

/** A package that only these folders may import. */
export const PACKAGE_OWNERS: Record<string, string[]> = {
  'better-sqlite3': ['receipts'],
  'better-sqlite3-napi': ['receipts'],
  idb: ['extension/worker/platform'],
};

/** No variable at the top of a module, so that the worker can be built twice, and in Node. */
export const STATELESS = { within: ['extension/worker', 'authz'], except: ['extension/worker/main.ts'] };

export interface Restriction {
  /** Tested on the code, without its comments. */
  pattern: RegExp;
  within: string[];
  except: string[];
  why: string;
}

const worker = (...paths: string[]): string[] => paths.map((path) => `extension/worker/${path}`);

export const RESTRICTIONS: Restriction[] = [
  {
    pattern: /\bDate\.now\b/,
    within: worker('core', 'send', 'tools'),
    except: worker('core/operation.ts', 'core/guard-cards.ts', 'core/revoke-sites.ts', 'tools/act/set-fields.ts'),
    why: 'deadlines and waits are on the performance.now() clock',
  },
  {
    pattern: /\bchrome\./,
    within: [...worker('lib', 'state', 'core', 'send', 'tools'), 'extension/shared', 'extension/page'],
    except: ['main.ts', 'dom/tree.ts', 'input/foreign-frames.ts'].map((path) => `extension/page/${path}`),
    why: 'chrome.* is reached through platform/',
  },
  {
    pattern: /\b(sendInput|loadWithoutDebugger)\b(?<!input\.loadWithoutDebugger)|\bchrome\.debugger\.sendCommand/,
    within: ['extension'],
    except: worker('core/input.ts', 'core/frame.ts', 'platform/debugger.ts', 'platform/chrome-tab.ts'),
    why: 'only core/input.ts gives a page input',
  },
  {
    pattern: /\bnew Input\(|\.ask\(/,
    within: ['extension/worker'],
    except: worker('core/operation.ts', 'core/frame.ts', 'core/interceptor.ts', 'platform/chrome-tab.ts'),
    why: 'a page is reached through Frame, and Input is made with its check by core/operation.ts',
  },
  {
    pattern: /['"`](Network|Fetch)\./,
    within: ['extension'],
    except: worker('platform/network.ts'),
    why: 'only platform/network.ts uses the Network and Fetch domains',
  },
  {
    pattern: /\bcheckVisibility\(/,
    within: ['extension'],
    except: ['extension/page/visibility'],
    why: 'use a named level of page/visibility/',
  },
  {
    pattern: /\.(switches|mode|gateOnly)\b/,
    within: ['extension/worker'],
    except: worker('state'),
    why: "only authz/ judges the owner's settings",
  },
  {
    pattern: /\b(Date\.now|new Date|setTimeout|setInterval|console|fetch)\b/,
    within: ['actions', 'authz'],
    except: [],
    why: 'actions/ and authz/ have no clock and do no I/O',
  },
];
