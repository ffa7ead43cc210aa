import type { Fallbacks, RecipientsHooks, SiteProfile } from '../../../actions/profile.ts';

const ADDRESS = '[^\\s<>()@]+@[^\\s<>()@]+\\.[\\p{L}\\d-]+';
const SIZE = '^[(（]?(.*?)[)）]?$';
const COLLAPSED_ROWS = 'div.aoD.hl';

const MAILBOX_PATH = '/(mail(/u/[^/]+(/d/[^/]+)?)?/?)?';
/** What Google's own links and its sign-in add to the mailbox's address. */
const ARRIVAL = { authuser: '.*', hl: '[\\w-]*', tab: '\\w*', pli: '\\d*', ogbl: '\\d*' };
const PREFILLED = { fs: '1?', to: '.*', cc: '.*', bcc: '.*', su: '.*', body: '[^]*' };

const COMPOSE = '[role=button].T-I-KE';
const REPLY = `.ams.bkH, button.DILLkc, [role=button].aaq, ${inEnglish('Reply')}`;
const REPLY_ALL = `.ams.bkI, ${inEnglish('Reply all', 'Reply to all')}`;
const FORWARD = `.ams.bkG, ${inEnglish('Forward')}`;
const MESSAGE_MENU = 'button.Wsq5Cf';
const [REPLY_ITEM, REPLY_ALL_ITEM, FORWARD_ITEM] = [94, 24, 25].map((type) => `li[data-action-type="${type}"]`) as [
  string,
  string,
  string,
];
/** A new mail has an ID in the thread's field too. What it lacks is a message that it answers. */
const ANSWERS_NONE = 'input[name=rm]:is([value=""], :not([value]))';
const FILE_LINK = 'a[href*="view=att"]';

/** An experiment can add a suffix to any generated class: `Ht` became `Ht-ql-…`. */
function withSuffixes<Part>(part: Part): Part {
  const bend = (selector: string): string =>
    selector.replace(/"[^"]*"|\.(?!gmail_)([a-zA-Z][\w-]*)/g, (text, name) =>
      name ? `:is(${text},[class^=${name}-ql-],[class*=" ${name}-ql-"])` : text,
    );
  return JSON.parse(JSON.stringify(part), (key, value) =>
    typeof value === 'string' && key !== 'pattern' && key !== 'reason' ? bend(value) : value,
  );
}

/** A second way to find a harmless control, for when Gmail renames its classes. Nothing that sends rests on one. */
function inEnglish(...labels: string[]): string {
  const named = labels.flatMap((label) => [`[aria-label="${label}"]`, `[data-tooltip="${label}"]`]);
  return `:is(button, [role=button], [role=link]):is(${named.join(', ')}):not(a, a *, [role$=dialog] *)`;
}

function recipients(name: string, link?: string): RecipientsHooks {
  return {
    input: `div[name=${name}] input:not([type=hidden])`,
    optional: link !== undefined,
    reveal: link ? [COLLAPSED_ROWS, link] : [COLLAPSED_ROWS],
    chips: {
      chip: `div[name=${name}] [role=option][data-hovercard-id]`,
      address: { attribute: 'data-hovercard-id' },
      name: { attribute: 'data-name' },
      remove: '.afX',
      enter: true,
    },
  };
}

function structureOf(name: string, link?: string): Fallbacks {
  return {
    [`composer.${name}.reveal[0]`]: ['form div[tabindex]:not([role], [role=listbox] *)'],
    ...(link && { [`composer.${name}.reveal[1]`]: [link] }),
    [`composer.${name}.chips.remove`]: ['div[aria-hidden=true]:last-child'],
  };
}

type Hooks = Omit<SiteProfile, 'version' | 'id' | 'name' | 'origins' | 'addresses'>;

const hooks: Hooks = {
  account: {
    parts: [
      [
        {
          selector: 'a[href^="https://accounts.google.com/SignOutOptions"]:not(.a3s *)',
          attribute: 'aria-label',
          pattern: `(${ADDRESS})[^@]*$`,
          optional: true,
        },
        { selector: 'meta[name=og-profile-acct]', attribute: 'content', optional: true },
      ],
    ],
    // In a delegated mailbox the sources may name the delegate.
    unknownAt: '^[^#?]*/mail/(?:b/|u/[^/]+/d/)',
  },
  open: {
    message: '.h7, .adn',
    new: { click: [COMPOSE] },
    reply: { click: [REPLY], orClick: [MESSAGE_MENU, REPLY_ITEM] },
    reply_all: { click: [REPLY_ALL], orClick: [MESSAGE_MENU, REPLY_ALL_ITEM] },
    forward: { click: [FORWARD], orClick: [MESSAGE_MENU, FORWARD_ITEM] },
  },
  composer: {
    root: 'div.M9',
    reply: `.ip *, [role=listitem] :has(input[name=rm]):not(:has(${ANSWERS_NONE}))`,
    from: { selector: 'input[name=from]' },
    identities: {
      choice: '[role=menuitem][value*="@"]',
      address: { attribute: 'value' },
      reveal: ['.az2[role=button], .az2 [role=button]'],
    },
    to: recipients('to'),
    cc: recipients('cc', 'span.pE'),
    bcc: recipients('bcc', 'span.pB'),
    recipientMarks:
      '[role=option]:has(.afX), [data-hovercard-id], .az9 [email], :is(input, textarea):is([name=to], [name=cc], [name=bcc])',
    suggestions: '.az7 [role=listbox]:not(:has(.afX))',
    summary: '.az9',
    subject: 'input[name=subjectbox]',
    defaultSubject: { selector: 'input[name=subject]' },
    thread: { selector: `input[name=rt]:not(form:has(${ANSWERS_NONE}) *)` },
    body: {
      editor: 'div[g_editable=true][role=textbox][contenteditable=true]',
      insert: 'nodes',
      kept: '.gmail_signature_prefix, .gmail_signature, [data-smartmail=gmail_signature], .gmail_quote',
      line: 'div.gmail_default[style]',
      ignore: 'span.jKzJCd[contenteditable=false]',
      unwrap: 'span[data-ddnwab][aria-invalid]:not([style], [hidden])',
      refuse: [
        {
          selector: 'span[contenteditable=false]:not(div[contenteditable=false] *)',
          reason: 'holds something that Gmail may not send, such as a hint',
        },
      ],
      trimmed: { selector: 'input[name=uet]' },
      trimmedMark: '.ajR',
    },
    attachments: {
      input: 'input[type=file][name=Filedata]',
      row: 'div.dL',
      name: { selector: '.vI' },
      size: { selector: '.vJ', pattern: SIZE },
      busy: '[role=progressbar]',
      remove: '.vq',
    },
    options: 'input[name=rm], input[name=rt], input[name=composeid]',
    save: { click: ['.Ha'] },
    discard: { click: ['.oh[role=button]'] },
    send: '[role=button].T-I.aoO:not(.Uo)',
  },
  acknowledgement: {
    type: 'notice',
    selector: '.b8 .vh #link_vsm',
    // "Sending..." differs from "Conversation archived." only in its dots, which every language has.
    progress: { selector: '.b8 .vh:not(:has(#link_vsm)) .bAq', pattern: '(?:\\.\\.\\.|…)$' },
    undo: ':is(.b8 .vh, [role=alert]) #link_undo',
    closes: true,
  },
  failure: '[role=alertdialog]',
  controls: {
    browsing: [
      COMPOSE,
      REPLY,
      REPLY_ALL,
      FORWARD,
      inEnglish('Back to Inbox', 'Refresh', 'Newer', 'Older', 'Labels', 'Move to'),
      `${MESSAGE_MENU}, ${REPLY_ITEM}, ${REPLY_ALL_ITEM}, ${FORWARD_ITEM}`,
      'div.ajy[role=button]',
      '.Hm button:is(.Hl, .Hq, .Ha)',
      '.J-M [role=menuitem][aria-haspopup]',
      'tr.zA',
      'tr.zA :is([role=link], [role=checkbox])',
      '.TO, .TO a',
      '[role=navigation] a[href*="#"]:not([href*="#settings"])',
      '[role=main] [role=tab]',
      'form[role=search] button',
      '[act="19"], [act="20"]',
      '.G-atb [role=button][aria-haspopup], .G-atb [role=checkbox]',
      '.adF .h0 [role=button]',
      '.kv, .kQ, .ajR',
      '#link_vsm',
      `span.aZo ${FILE_LINK}`,
      'div.M9 :is(.aoD.hl, span.pE, span.pB, .afX, .Ha, .Hl, .a1, [command=Files], .vq, .az2, .az2 [role=button])',
      '[role=menuitem][value*="@"]',
    ],
    housekeeping: [
      '[act="1"], [act="2"], [act="7"], [act="8"], [act="9"], [act="10"], [act="13"]',
      'tr.zA :is(.brq, .bru, .brr, .brs)',
      inEnglish('Archive', 'Delete', 'Mark as read', 'Mark as unread'),
      '.T-KT, .zd[role=checkbox], [role=checkbox]:has(> .T-KT)',
      '.J-M .J-LC',
      '.J-M.agd :is(.J-N, .J-JK, input)',
      'div.M9 .oh[role=button]',
    ],
    sending: ['td.gU.Up', '.aoO', '.T-I-atl', '[role=button].Uo', '[selector=scheduledSend]'],
    search: ['form[role=search] input', 'input[name=q]'],
    received: '.a3s',
    inReceived: '.yj6qo > div.ajR[role=button][tabindex]',
  },
  // Each ends in what Gmail cannot rename at will. Send has none: only the owner's teaching may say what sends.
  fallbacks: {
    'open.message': ['[role=listitem]:has([data-message-id])'],
    'composer.root': [':has(form input[name=composeid]):has(input[name=Filedata])'],
    ...structureOf('to'),
    ...structureOf('cc', 'form span[role=link]'),
    ...structureOf('bcc', 'form span[role=link] ~ span[role=link]'),
    'composer.suggestions': ['tr:not(:has(input)) [role=listbox]:not(div[name] *, :has([aria-hidden=true]))'],
    'composer.summary': ['form div[tabindex]:not([role]):has([email])'],
    'composer.attachments.row': [`div:has(> ${FILE_LINK}, > [role=progressbar])`],
    'composer.attachments.name': [{ selector: 'a > div:first-child' }],
    'composer.attachments.size': [{ selector: `${FILE_LINK} > div + div`, pattern: SIZE }],
    'composer.attachments.remove': ['[role=button]'],
    'acknowledgement.selector': ['[role=alert] #link_vsm'],
  },
};

/** Written from public code and captures, and not verified on the live site. It works in every UI language. */
export const gmail: SiteProfile = {
  version: 1,
  id: 'gmail',
  name: 'Gmail',
  origins: ['https://mail.google.com'],
  ...withSuffixes(hooks),
  addresses: {
    showing: [{ path: MAILBOX_PATH, query: ARRIVAL }],
    composing: [
      { path: MAILBOX_PATH, query: ARRIVAL, fragment: '.*[?&]compose=.*' },
      { path: MAILBOX_PATH, query: { ...ARRIVAL, ...PREFILLED, view: 'cm', tf: '(cm|1)?' } },
      { path: MAILBOX_PATH, query: { ...ARRIVAL, ...PREFILLED, tf: 'cm' } },
    ],
  },
};
