import { control, fill, h, openDialog, t } from '../../page/dom.ts';
import { serve } from '../../page/link.ts';
import { CHANNELS } from '../workspace.ts';
import { drawChannel, drawThread, primary, secondary } from './panes.ts';
import { remote } from './remote.ts';
import { messages, openChannel, userButton } from './session.ts';

function openSearch(): void {
  const results = h('ul[data-qa=search_results]');
  const onkeydown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    const found = messages.filter(({ text }) => text.includes(query.textContent.trim())).slice(0, 5);
    fill(results, ...found.map(({ text }) => h('li', {}, text)));
  };
  // The search box is an editor of the same make as the composer.
  const query = h('div.ql-editor.x-box.x-pad[contenteditable=true][role=combobox][data-qa=texty_input]', {
    'aria-label': t('Query', 'Suchanfrage'),
    onkeydown,
  });
  const box = h('div.c-search__input_box[data-qa=focusable_search_input]', {}, query);
  openDialog(
    'div.c-search_modal[role=dialog]',
    [box, results],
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
  'div.p-channel_sidebar.x-side[role=tree][data-qa=channel-sidebar]',
  { 'aria-label': 'Channels' },
  ...channels,
);

fill(
  document.body,
  h('div.x-row.x-pad.x-line[role=toolbar]', {}, search, userButton),
  h('div.x-row.x-grow.x-fill', {}, sidebar, primary, secondary),
);
addEventListener('channel', drawChannel);
addEventListener('thread', drawThread);
drawChannel();
serve(remote);
