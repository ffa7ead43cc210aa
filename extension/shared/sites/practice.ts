import type { SiteProfile } from '../../../actions/profile.ts';

/** The mailbox that `postern demo` serves on loopback. */
export const practice: SiteProfile = {
  version: 1,
  id: 'practice',
  name: 'Practice mailbox',
  origins: [],
  recognise: ['html[data-practice-mailbox]'],
  account: { parts: [[{ selector: '[data-account]' }]] },
  open: {
    message: '[data-message]',
    new: { click: ['[data-action=compose]'] },
    reply: { click: ['[data-action=reply]'] },
    reply_all: { click: ['[data-action=reply-all]'] },
    forward: { click: ['[data-action=forward]'] },
  },
  composer: {
    root: '[data-composer]',
    to: { input: '[name=to]' },
    cc: { input: '[name=cc]' },
    bcc: { input: '[name=bcc]' },
    subject: '[name=subject]',
    body: { editor: 'textarea[name=body]' },
    attachments: {
      input: 'input[type=file]',
      row: '[data-attachment]',
      name: { selector: '[data-name]' },
      size: { selector: '[data-size]' },
      busy: '[data-attachment][aria-busy=true]',
      remove: '[data-action=remove]',
    },
    send: '[data-action=send]',
  },
  acknowledgement: { type: 'notice', selector: '[data-notice=sent]', closes: true },
  failure: '[data-notice=error]',
  controls: {
    browsing: [
      '[data-action=compose], [data-action^=reply], [data-action=forward]',
      '[data-action=open], [data-action=folder], [data-action=attach], [data-action=remove]',
    ],
    housekeeping: ['[data-action=archive], [data-action=discard]'],
    sending: [],
    search: ['input[type=search]'],
  },
};
