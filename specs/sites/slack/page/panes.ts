import { fill, h, icon, t } from '../../page/dom.ts';
import { Composer } from './composer.ts';
import { virtualList } from './list.ts';
import { deliver, messages, nameOf, openThread, shown } from './session.ts';

export const primary = h('div.p-view_contents--primary.x-column.x-grow[role=main]');
export const secondary = h('div.p-view_contents--secondary.x-column');
export const composers: { channel?: Composer; thread?: Composer } = {};

let channelLife = new AbortController();
let threadLife = new AbortController();

export function drawChannel(): void {
  channelLife.abort();
  channelLife = new AbortController();
  const { channel } = shown;
  document.title = `${nameOf(channel)} - Acme - Slack`;
  const listed = () => messages.filter((one) => one.channel === channel && (!one.thread || one.alsoToChannel));
  const list = virtualList(listed, channelLife.signal);
  composers.channel = new Composer(channel);
  const huddle = icon('button[data-qa=huddle_channel_header_button]', t('Start huddle', 'Huddle starten'), () =>
    deliver({ route: 'huddle', channel }),
  );
  const header = h(
    'div.p-view_header.x-row.x-pad.x-line',
    {},
    channel[0] === 'D'
      ? h('h2.x-grow[data-qa=dm_title]', {}, nameOf(channel))
      : h('h2.x-grow[data-qa=channel_name]', {}, h('span.p-view_header__channel_title', {}, nameOf(channel))),
    huddle,
  );
  fill(
    primary,
    header,
    h('div.p-message_pane.x-column.x-grow[data-qa=message_pane]', {}, list.element),
    composers.channel.element,
  );
  openThread(undefined);
  list.toEnd();
}

export function drawThread(): void {
  threadLife.abort();
  threadLife = new AbortController();
  const { channel, thread } = shown;
  composers.thread = thread ? new Composer(channel, thread) : undefined;
  fill(secondary);
  if (!thread) return;
  const listed = () => messages.filter((one) => one.ts === thread || one.thread === thread);
  const list = virtualList(listed, threadLife.signal, composers.thread?.element);
  const close = icon('button[data-qa=close_flexpane]', t('Close', 'Schließen'), () => openThread(undefined));
  const header = h('div.x-row.x-pad.x-line', {}, h('h2.x-grow', {}, 'Thread'), close);
  fill(secondary, h('div.p-flexpane.x-column.x-grow.x-thread[data-qa=threads_flexpane]', {}, header, list.element));
  list.toEnd();
}
