import { control, fill, h, openDialog, t } from '../../page/dom.ts';
import { serve } from '../../page/link.ts';
import { CHANNELS } from '../workspace.ts';
import { drawChannel, drawThread, primary, secondary } from './panes.ts';
import { remote } from './remote.ts';
import { messages, nameOf, openChannel, openThread, userButton } from './session.ts';

function openSearch(): void {
  const results = h('ul[data-qa=search_results]');
  const pages = h('div.x-row');
  const names = Object.keys(CHANNELS) as (keyof typeof CHANNELS)[];
  let highlighted = -1;
  function showPage(page: number): void {
    const found = messages.filter(({ text }) => text.includes(query.textContent.trim()));
    fill(results, ...found.slice(page * 5, page * 5 + 5).map(({ text }) => h('li', {}, text)));
    const turn = (to: number): HTMLElement =>
      control(
        `button[data-qa=c-pagination_page_btn_${to + 1}]`,
        () => showPage(to),
        {},
        `${t('Page', 'Seite')} ${to + 1}`,
      );
    fill(pages, ...(found.length > 5 ? [turn(0), turn(1)] : []));
  }
  const onkeydown = (event: KeyboardEvent): void => {
    if (event.key === 'ArrowDown') highlighted = (highlighted + 1) % names.length;
    if (event.key !== 'Enter') return;
    event.preventDefault();
    if (highlighted < 0) showPage(0);
    else {
      query.dispatchEvent(new KeyboardEvent('keydown', { key: 'Escape', bubbles: true }));
      openChannel(CHANNELS[names[highlighted]]);
    }
  };
  // An overlay takes the pointer, so these are picked with the arrow keys.
  const offered = h(
    'div.x-scroll',
    {},
    h('ul[role=listbox][data-qa=search_autocomplete]', {}, ...names.map((name) => h('li[role=option]', {}, name))),
    h('div.x-veil'),
  );
  // The search box is an editor of the same make as the composer.
  const query = h('div.ql-editor.x-box.x-pad[contenteditable=true][role=combobox]', {
    'aria-label': t('Query', 'Suchanfrage'),
    onkeydown,
  });
  const box = h('div.c-search__input_box[data-qa=focusable_search_input]', {}, query);
  openDialog(
    'div.c-search_modal[role=dialog]',
    [box, offered, results, pages],
    [['button[data-qa=search_input_close]', t('Close', 'Schließen')]],
  );
  query.focus();
}

const channels = Object.entries(CHANNELS).map(([name, id]) => {
  const attributes = {
    'data-qa-channel-sidebar-channel-id': id,
    'data-qa-channel-sidebar-channel-type': id[0] === 'D' ? 'im' : 'channel',
  };
  const row = h(
    'div.p-channel_sidebar__channel[data-qa=channel-sidebar-channel]',
    attributes,
    h('span.p-channel_sidebar__name', {}, name),
  );
  return control(
    'div.c-virtual_list__item[role=treeitem][data-qa=virtual-list-item]',
    () => openChannel(id),
    { 'data-item-key': id },
    row,
  );
});
const search = control('button.x-grow[data-qa=top_nav_search]', openSearch, {}, t('Search Acme', 'Acme durchsuchen'));
const sidebar = h(
  'div.p-channel_sidebar[role=tree][data-qa=channel-sidebar]',
  { 'aria-label': 'Channels' },
  ...channels,
);

function activity(): HTMLElement[] {
  const items = messages
    .filter(({ text }) => text.startsWith('Note'))
    .slice(-30)
    .map(({ ts, channel, member, text }) =>
      control(
        'div[role=button][data-qa=activity-item-container]',
        () => [openChannel(channel), openThread(ts)],
        {},
        `${nameOf(member)}: ${text}`,
      ),
    );
  const tab = (name: string, label: string): HTMLElement =>
    control(`button[role=tab][data-qa=activity-saved-view-tab-${name}]`, () => {}, {}, label);
  return [
    h('div[role=tablist]', {}, tab('all', t('All', 'Alle')), tab('mentions', t('Mentions', 'Erwähnungen'))),
    ...items,
  ];
}

/** Only Home has the channel list. */
const TABS: Record<string, [label: string, content: () => HTMLElement[]]> = {
  home: [t('Home', 'Start'), () => [sidebar]],
  dms: [
    t('DMs', 'Direktnachrichten'),
    () => [control('div[role=button][data-qa=dms_channel]', () => openChannel(CHANNELS.Bob), {}, 'Bob')],
  ],
  activity: [t('Activity', 'Aktivität'), activity],
};
const side = h('div.x-side.x-scroll', {}, ...(TABS[location.pathname.split('/')[3]] ?? TABS.home)[1]());
const rail = Object.entries(TABS).map(([name, [label, content]]) =>
  control(`button[data-qa=tab_rail_${name}_button]`, () => fill(side, ...content()), {}, label),
);

fill(
  document.body,
  h('div.x-row.x-pad.x-line[role=toolbar]', {}, ...rail, search, userButton),
  h('div.x-row.x-grow.x-fill', {}, side, primary, secondary),
);
addEventListener('channel', drawChannel);
addEventListener('thread', drawThread);
drawChannel();
serve(remote);
