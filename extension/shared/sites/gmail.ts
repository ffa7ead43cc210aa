import type { RecipientsHooks, SiteProfile } from '../../../actions/profile.ts';

const ADDRESS = '[^\\s<>()@]+@[^\\s<>()@]+\\.[\\p{L}\\d-]+';
const COLLAPSED_ROWS = 'div.aoD.hl';

const MAILBOX_PATH = '/(mail(/u/[^/]+(/d/[^/]+)?)?/?)?';
/** What Google's own links and its sign-in add to the mailbox's address. */
const ARRIVAL = { authuser: '.*', hl: '[\\w-]*', tab: '\\w*', pli: '\\d*', ogbl: '\\d*' };
const PREFILLED = { fs: '1?', to: '.*', cc: '.*', bcc: '.*', su: '.*', body: '[^]*' };

const COMPOSE = '[role=button].T-I-KE';
const REPLY = `.ams.bkH, [role=button].aaq, ${inEnglish('Reply')}`;
const REPLY_ALL = `.ams.bkI, ${inEnglish('Reply all', 'Reply to all')}`;
const FORWARD = `.ams.bkG, ${inEnglish('Forward')}`;

/** A second way to find a harmless control, for when Gmail renames its classes. Nothing that sends rests on one. */
function inEnglish(...labels: string[]): string {
  const named = labels.flatMap((label) => [`[aria-label="${label}"]`, `[data-tooltip="${label}"]`]);
  return `:is(button, [role=button], [role=link]):is(${named.join(', ')}):not([role$=dialog] *)`;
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
    },
  };
}

/** Written from public code and not verified on the live site. It works in every UI language. */
export const gmail: SiteProfile = {
  version: 1,
  id: 'gmail',
  name: 'Gmail',
  origins: ['https://mail.google.com'],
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
    reply: { click: [REPLY] },
    reply_all: { click: [REPLY_ALL] },
    forward: { click: [FORWARD] },
  },
  composer: {
    root: 'div.M9',
    reply: '.ip *',
    from: { selector: 'input[name=from]' },
    to: recipients('to'),
    cc: recipients('cc', 'span.pE'),
    bcc: recipients('bcc', 'span.pB'),
    recipientMarks:
      '[role=option]:has(.afX), [data-hovercard-id], .az9 [email], :is(input, textarea):is([name=to], [name=cc], [name=bcc])',
    subject: 'input[name=subjectbox]',
    defaultSubject: { selector: 'input[name=subject]' },
    thread: { selector: 'input[name=rt]' },
    body: {
      editor: 'div[g_editable=true][role=textbox][contenteditable=true]',
      insert: 'nodes',
      kept: '.gmail_signature_prefix, .gmail_signature, [data-smartmail=gmail_signature], .gmail_quote',
      trimmed: { selector: 'input[name=uet]' },
      trimmedMark: '.ajR',
    },
    attachments: {
      input: 'input[type=file][name=Filedata]',
      row: 'div.dL',
      name: { selector: '.vI' },
      size: { selector: '.vJ', pattern: '^\\(?(.*?)\\)?$' },
      busy: '[role=progressbar]',
      remove: '.vq',
    },
    options: 'input[name=rm], input[name=composeid]',
    send: '[role=button].T-I.aoO:not(.Uo)',
  },
  acknowledgement: {
    type: 'notice',
    selector: '.b8 .vh #link_vsm',
    // "Sending..." differs from "Conversation archived." only in its dots, which every language has.
    progress: { selector: '.b8 .vh:not(:has(#link_vsm)) .bAq', pattern: '(?:\\.\\.\\.|…)$' },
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
      'div.M9 :is(.aoD.hl, span.pE, span.pB, .afX, .Ha, .Hl, .a1, [command=Files], .vq, .az2, .az2 [role=button])',
      '[role=menuitem][value*="@"]',
    ],
    housekeeping: [
      '[act="1"], [act="2"], [act="7"], [act="8"], [act="9"], [act="10"], [act="13"]',
      'tr.zA :is(.brq, .bru, .brr, .brs)',
      inEnglish('Archive', 'Delete', 'Mark as read', 'Mark as unread'),
      '.T-KT',
      '.J-M .J-LC',
      '.J-M.agd :is(.J-N, .J-JK, input)',
      'div.M9 .oh[role=button]',
    ],
    sending: ['td.gU.Up', '.aoO', '.T-I-atl', '[role=button].Uo', '[selector=scheduledSend]'],
    search: ['form[role=search] input', 'input[name=q]'],
    received: '.a3s',
  },
  addresses: {
    showing: [{ path: MAILBOX_PATH, query: ARRIVAL }],
    composing: [
      { path: MAILBOX_PATH, query: ARRIVAL, fragment: '.*[?&]compose=.*' },
      { path: MAILBOX_PATH, query: { ...ARRIVAL, ...PREFILLED, view: 'cm', tf: '(cm|1)?' } },
      { path: MAILBOX_PATH, query: { ...ARRIVAL, ...PREFILLED, tf: 'cm' } },
    ],
  },
};
