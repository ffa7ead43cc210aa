import type { SiteProfile } from '../../../actions/profile.ts';

const AVATAR = { selector: '[data-qa=user-button] img[src*="//ca.slack-edge.com/"]', visible: true, attribute: 'src' };
const INPUT = '[data-qa=message_input]';
const THREAD_BOX = '[data-qa=reply_container]';
const WHOLE_COMPOSER = `:not(${THREAD_BOX} *):has([data-qa=texty_send_button]):has(input[type=file])`;
/** The header names the main pane's conversation, which need not be a thread's. */
const IN_MAIN_PANE = `:root:has(${INPUT}[data-channel-id="{channel}"]:not([data-thread-ts], [data-qa=threads_flexpane] *))`;
const SENT_MESSAGE = '[data-qa=message_container], [data-qa=message_editor]';

/** Written from public code and not verified on the live site. No hook depends on the UI language. */
export const slack: SiteProfile = {
  version: 1,
  id: 'slack',
  name: 'Slack',
  origins: ['https://app.slack.com'],
  account: {
    parts: [
      [
        { ...AVATAR, pattern: '\\.com/([TE][A-Z0-9]+)-' },
        { in: 'url', pattern: '^https://app\\.slack\\.com/client/([TE][A-Z0-9]+)' },
      ],
      [{ ...AVATAR, pattern: '\\.com/[TE][A-Z0-9]+-([UW][A-Z0-9]+)-' }],
    ],
    name: { selector: '[data-qa=user-button]', visible: true, label: true, pattern: '^(?:[^:：]*[:：]\\s*)?(.*)' },
  },
  open: {
    message: '[data-qa=message_container]',
    reply: { click: ['[data-qa=start_thread], [data-qa=reply_bar_count], [data-qa=reply_bar_view_thread]'] },
  },
  composer: {
    root: `${THREAD_BOX}, :is([data-qa=message_input_container], .p-message_pane_input)${WHOLE_COMPOSER}`,
    reply: `${THREAD_BOX}, [data-qa=threads_flexpane] *, :has(${INPUT}[data-view-context=Thread])`,
    channel: { selector: INPUT, attribute: 'data-channel-id' },
    channelName: { in: 'page', selector: '[data-qa-channel-sidebar-channel-id="{channel}"] .p-channel_sidebar__name' },
    thread: { selector: INPUT, attribute: 'data-thread-ts' },
    alsoToChannel: 'input[data-qa=threads_footer_broadcast_checkbox], input[id^=p-thread_footer__broadcast_checkbox]',
    body: {
      editor: `${INPUT} .ql-editor[contenteditable=true]:not(:is(${SENT_MESSAGE}) *)`,
      mention: {
        selector: 'ts-mention',
        attribute: 'data-id',
        suggestion: '.c-texty_autocomplete :is([role=option], li, .c-texty_autocomplete__result)',
      },
      link: { selector: 'ts-slug[data-url]', attribute: 'data-url' },
      emoji: 'data-stringify-text',
      refuse: [
        { pattern: '^[\\s\\p{Cf}]*/', reason: 'starts with "/", so Slack would run it as a command' },
        { pattern: '^\\s*[+-]:[^\\s:]+:\\s*$', reason: 'would change a reaction on the last message' },
        { pattern: '^\\s*s/[^/]+/', reason: 'would edit the last message' },
        { pattern: '^[^]{12001}', reason: "is longer than Slack's 12,000 characters" },
        { selector: 'ts-mention[data-id=UNVERIFIED]', reason: 'has a mention that Slack has not matched to a member' },
        { selector: 'ts-slug:not([data-url])', reason: 'has a link whose address the page does not give' },
        { selector: '.ql-blank:not(:empty, :has(br, p:empty))', reason: 'shows text that Slack has not taken in' },
      ],
    },
    attachments: {
      input: 'input[type=file][data-qa=file_upload]',
      row: '.p-multi_file_upload__file_container',
      name: { selector: '.p-pending_file', label: true },
      busy: '.p-multi_file_upload__file_container:not(:has([class*=file_status_btn--remove]))',
      remove: '[class*=file_status_btn--remove]',
    },
    send: 'button[data-qa=texty_send_button]',
  },
  acknowledgement: {
    type: 'log',
    row: '[data-qa=message_container]',
    text: '[data-qa=message-text]',
    sender: { selector: '[data-message-sender]', attribute: 'data-message-sender' },
    followUp: ':not(:has([data-qa=message_sender_name], [data-message-sender]))',
    key: { attribute: 'data-msg-ts' },
    keyIsTime: true,
    pane: '[data-qa=threads_flexpane]',
    channel: { attribute: 'data-msg-channel-id' },
    unsettled: '[data-msg-ts*=x], [data-qa-unprocessed=true], [data-qa-placeholder=true], .c-message_kit__resend',
  },
  failure: '.c-message_kit__resend, [role=alertdialog], [role=dialog][aria-modal=true]',
  controls: {
    browsing: [
      '[data-qa=channel-sidebar-channel], [data-qa-channel-sidebar-channel-id]',
      '[data-qa=channel-sidebar] [role=treeitem]',
      '[data-qa^=tab_rail_], [data-qa=team_sidebar_item]',
      '[data-qa=top_nav_search], [data-qa=search_input_close], [data-qa=search_result]',
      '[data-qa^=activity-saved-view-tab-], [data-qa=activity-item-container], [data-qa=dms_channel]',
      '[data-qa=search_autocomplete] [role=option], [data-qa^=c-pagination_page_btn_]',
      '[data-qa=start_thread], [data-qa^=reply_bar], [data-qa=close_flexpane]',
      'a.c-timestamp, [data-qa=channel_link]',
      '[data-qa=more_message_actions]',
      'a.c-message_kit__file, .c-message_kit__file a[href*="/files-pri/"]',
      '.c-texty_autocomplete [role=option]',
      '[class*=file_status_btn--remove]',
    ],
    housekeeping: ['[data-qa=mark_unread], [data-qa=later], [data-qa=save_message]'],
    sending: ['[data-qa=texty_send_button]', '[data-qa=texty_send_options_button]'],
    search: ['[data-qa=focusable_search_input]', '[data-qa=sidebar-text-filter-input_input]'],
  },
  fallbacks: {
    'composer.root': [WHOLE_COMPOSER],
    // The channel list is there only on the Home tab.
    'composer.channelName': [
      { in: 'page', selector: `${IN_MAIN_PANE} [data-qa=channel_name] .p-view_header__channel_title`, visible: true },
      { in: 'page', selector: `${IN_MAIN_PANE} [data-qa=dm_title]`, visible: true },
      { selector: `${INPUT}:not([data-thread-ts]) .ql-editor`, attribute: 'aria-label' },
    ],
  },
  addresses: {
    showing: [{ path: '/|/client(/[\\w.-]+)*/?', query: { thread_ts: '[\\d.]*', cid: '\\w*', cdn_fallback: '\\d*' } }],
  },
};
