import type { RecipientsHooks, SiteProfile } from '../../../actions/profile.ts';
import { roundcubeAddresses } from './roundcube-addresses.ts';

/** Elastic rebuilds its toolbars without their IDs, and copies some buttons elsewhere in a narrow window. */
const TOOLBAR = ':is(.menu.toolbar, .floating-action-buttons)';

/** The form for a new folder. The one that renames a folder names it in a hidden field. */
const NEW_FOLDER =
  'body.task-settings:is(.action-add-folder, .action-edit-folder):not(:has(input[name=_mbox][value]:not([value=""])))';

/** These links in a menu or toolbar, and the items that Elastic wraps them in. */
function items(menu: string, links: string): string {
  return `${menu} :is(a:is(${links}), li:has(a:is(${links})))`;
}

/** A value in the hidden field is delivered even when no chip shows it. */
function recipients(header: string): RecipientsHooks {
  return {
    input: `#compose_${header} .recipient-input input`,
    chips: { chip: `#compose_${header} li.recipient`, address: {} },
    submitted: `#_${header}`,
  };
}

/** Roundcube 1.6 with the Elastic skin. Another skin is recognised too, and gets the gate alone. */
export const roundcube: SiteProfile = {
  version: 1,
  id: 'roundcube',
  name: 'Roundcube',
  origins: [],
  recognise: ['script[src*="program/js/app."]', 'script[src*="program/js/common."]'],
  account: { page: '?_task=mail', parts: [[{ selector: '.header-title.username' }]] },
  open: {
    message: '#message-header, #message-content',
    new: { go: '?_task=mail&_action=compose' },
    reply: { click: [`${TOOLBAR} a.reply:not(.disabled)`] },
    reply_all: { click: [`${TOOLBAR} a.reply-all:not(.disabled)`] },
    forward: { click: [`${TOOLBAR} a.forward:not(.disabled)`] },
  },
  composer: {
    root: 'body.task-mail.action-compose',
    id: { selector: 'form:has(#composebody) input[name=_id]' },
    from: { selector: '#_from' },
    identities: { choice: '#_from option', address: {} },
    to: recipients('to'),
    cc: recipients('cc'),
    bcc: recipients('bcc'),
    reply_to: recipients('replyto'),
    followup_to: recipients('followupto'),
    recipientMarks: 'li.recipient',
    subject: '#compose-subject',
    body: {
      // The textarea shows until the HTML editor has loaded, and holds stale text afterwards.
      editor: 'form:has(input[name=_is_html][value="0"]) textarea#composebody, iframe#composebody_ifr',
      insert: 'nodes',
      rich: 'a.mce-i-html',
      // A saved draft comes back with a prefix on its IDs, and a plain one that is turned into HTML in a `pre`.
      kept: '[id$=_rc_sig], [id$=reply-intro], blockquote[type=cite], [class$=pre] > blockquote, [id^=forwardbody], p:has(+ table[cellpadding])',
    },
    attachments: {
      input: 'input#uploadformInput',
      row: '#attachment-list > li',
      name: { selector: '.attachment-name' },
      size: { selector: '.attachment-size', pattern: '^\\(?(.*?)\\)?$' },
      busy: '#attachment-list .uploading',
      remove: 'a.delete',
    },
    options: '#compose-options :is(input, select), input[name=_is_html], input[name=_id]',
    windowParameter: '_extwin',
    save: { click: [`${TOOLBAR} a.save.draft`], notice: '#messagestack > .confirmation' },
    discard: { click: ['#taskmenu a.mail', '.ui-dialog button.discard'] },
    savedCopy: {
      id: { selector: 'input[name=_draft_saveid]' },
      folder: { in: 'page', selector: 'script', pattern: '"drafts_mailbox":"([^"\\\\]+)"' },
      go: '?_task=mail&_action=show&_mbox={folder}&_uid={id}',
      remove: `${TOOLBAR} a.delete:not(.disabled)`,
    },
    send: '.formbuttons button.send',
  },
  // Saving a draft shows the same kind of notice, but only a sent message leaves the page.
  acknowledgement: { type: 'notice', selector: '#messagestack > .confirmation', closes: true },
  failure: '#messagestack > :is(.error, .warning), .ui-dialog',
  controls: {
    browsing: [
      '#taskmenu a:is(.compose, .mail, .contacts, .settings, .theme, .about)',
      '#mailboxlist :is(li, a, .treetoggle)',
      '#messagelist :is(tr, td.subject, td.subject a, td.selection, td.selection input, td.threads div)',
      items(TOOLBAR, '.compose, .reply, .reply-all, .forward, .prev, .next, .selection, .options, [data-popup]'),
      'a[data-popup]',
      'body.task-addressbook :is(.nav-tabs a, .formbuttons button.edit)',
      ':is(#replyall-menu, #listselect-menu, #threadselect-menu, #headers-menu, #responses-menu) :is(li, a)',
      items('#forward-menu', '.inline, .attachment'),
      items('#message-menu', '.edit, .move, .copy'),
      'a.button:is(.refresh, .task-menu-button, .toolbar-menu-button, .sidebar-menu, [class*="back-"])',
      '.searchbar a.button',
      '#searchmenu :is(label, input, select, a.dropdown, button.search)',
      '.pagenav a',
      '#message-header .header-links a',
      'body:not(.action-compose) #attachment-list a',
      '#messagepartframe, #messagebody .image-attachment a',
      items(`body.task-mail.action-get ${TOOLBAR}`, '.download, .info'),
      items('#attachmentmenu', '.extwin, .download'),
      items('#mailboxoptions-menu', '.folders'),
      items(`body.task-settings.action-folders ${TOOLBAR}`, '.create'),
      `${NEW_FOLDER} :is(input, select)`,
      ':is(#contacts-table, #directorylist, #settings-menu, #sections-table) :is(tr, li, a)',
      items(`body.task-addressbook ${TOOLBAR}`, '.create, .edit'),
      '#compose-headers :is(.recipient-input, a.remove, a.delete)',
      '#rcmKSearchpane li',
      'body.action-compose :is(.attach, a.options, a.signature, .mce-i-html, #attachment-list a.delete)',
      '.tox-toolbar-overlord button',
      '.ui-dialog :is(.ui-dialog-titlebar-close, .ui-dialog-buttonset button.cancel)',
    ],
    housekeeping: [
      items(`body.task-mail ${TOOLBAR}`, '.delete, .archive, .junk, .save.draft'),
      ':is(#markmessage-menu, #folder-selector, #dragmessage-menu) :is(li, a)',
      items('#mailboxoptions-menu', '.read'),
      `${NEW_FOLDER} button.submit`,
      '#messagelist :is(.flag, .status, .msgicon)',
      'body.task-addressbook:is(.action-add, .action-edit) :is(.formcontent :is(input, textarea, select), button.submit)',
    ],
    sending: [
      'button.send',
      // The questions asked on the way to sending: no subject, and too many visible recipients.
      'body.action-compose .ui-dialog.warning :is(input, .ui-dialog-buttonset button:not(.cancel))',
      '.ui-dialog button.bounce',
      '#forward-menu a.bounce',
    ],
    // "Selection", which shows a checkbox in each row.
    enabled: '#list-toggle-button.active',
    search: ['.searchbar input'],
    received: '#messagebody .rcmBody',
  },
  addresses: roundcubeAddresses,
};
