/** What a profile could lean on. As `without`, each loses its last part: a class, an ID or an attribute. */
export const SLACK_HOOKS = `
  [data-qa=user-button] .c-base_icon--image[src] [data-qa=channel_name] [data-qa=channel-sidebar-channel]
  [data-qa-channel-sidebar-channel-id] [data-qa=top_nav_search] [data-qa=message_pane] .p-message_pane_input
  [data-qa=message_input] [data-channel-id] [data-view-context] [data-thread-ts] .ql-editor [data-qa=texty_input] .ql-blank
  [data-qa=message_input_container] [data-qa=threads_flexpane] [data-qa=reply_container] [data-qa=close_flexpane]
  [data-qa=threads_footer_broadcast_checkbox] input[type=checkbox][id]
  [data-qa=texty_send_button] .c-button--disabled [data-qa=texty_send_options_button] [aria-haspopup]
  .c-texty_autocomplete ts-mention[data-id] ts-mention[data-label] [data-stringify-text] ts-slug[data-url]
  .p-view_header__channel_title
  [data-qa=file_upload] .p-hidden_file_input .p-multi_file_upload__file_container .p-pending_file
  .p-multi_file_upload__file_status_btn .p-multi_file_upload__file_status_btn--remove
  .c-virtual_list__item [data-qa=virtual-list-item] [data-item-key] [data-qa=message_container] [data-msg-ts]
  [data-msg-channel-id] [data-qa=message-text] .c-timestamp [data-ts] [data-qa=message_sender_name] [data-message-sender]
  [data-qa-unprocessed] [data-qa-placeholder] .c-message_kit__resend
  [data-qa=message-actions] [data-qa=start_thread] [data-qa=reply_bar_count] [data-qa=add_reaction] [data-qa=reactji]
  [data-qa=more_message_actions] [data-qa=message_editor]
`
  .trim()
  .split(/\s+/);
