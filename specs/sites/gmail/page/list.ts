import { control, h, icon, show, t } from '../../page/dom.ts';
import type { Thread } from '../mailbox.ts';
import { threads, update } from './session.ts';
import { file, redraw, threadButtons, toolbar } from './toolbar.ts';

function listed(view: string, term: string): Thread[] {
  return threads.filter((thread) => {
    if (view === 'label') return thread.labels.includes(term);
    if (view === 'search')
      return `${thread.subject} ${thread.from.address} ${thread.text}`.toLowerCase().includes(term.toLowerCase());
    if (view === 'starred') return thread.starred;
    return view === 'all' || thread.folder === view;
  });
}

function row(thread: Thread, choose: (chosen: boolean) => void): HTMLElement {
  const open = (): void => location.assign(`#inbox/${thread.id}`);
  const box: HTMLElement = icon(
    'div.oZ-jc.T-Jo[role=checkbox][aria-checked=false]',
    `${t('Select', 'Auswählen')} ${thread.subject}`,
    () => {
      box.ariaChecked = String(box.ariaChecked !== 'true');
      choose(box.ariaChecked === 'true');
    },
  );
  const star = icon('span.T-KT[role=button]', t('Star', 'Markieren'), () =>
    update(thread, { starred: !thread.starred }),
  );
  const ids = { 'data-thread-id': `#thread-f:${thread.id}`, 'data-legacy-thread-id': thread.id };
  const labels = thread.labels.map((label) => h('div.at.x-chip', { title: label }, label));
  const subject = control('div.xS[role=link]', open, {}, ...labels, h('span.bog', {}, h('span', ids, thread.subject)));
  const hovering = h(
    'ul.bqY.x-row.x-on-hover[role=toolbar]',
    {},
    icon('li.bqX.brq', t('Archive', 'Archivieren'), () => file([thread], { folder: 'archive' })),
    icon('li.bqX.bru', t('Delete', 'Löschen'), () => file([thread], { folder: 'trash' })),
    icon('li.bqX.brs', t('Mark as read', 'Als gelesen markieren'), () => file([thread], { unread: false })),
  );
  const { name, address: email } = thread.from;
  return h(
    `tr.zA.${thread.unread ? 'zE.x-bold' : 'yO'}.x-line.x-hover-parent.x-control[role=row][tabindex=-1]`,
    { onclick: open },
    h('td.oZ-x3.xY[role=gridcell]', {}, box),
    h('td.apU.xY[role=gridcell]', {}, star),
    h('td.yX.xY[role=gridcell]', {}, h('div.yW', {}, h('span.bA4', {}, h('span.zF', { email, name }, name)))),
    h('td.xY.a4W[role=gridcell]', {}, subject),
    h('td.bq4.xY[role=gridcell]', { style: 'width:90px' }, hovering),
  );
}

export function listView(view: string, term: string): HTMLElement[] {
  const chosen = new Set<Thread>();
  const buttons = threadButtons(() => [...chosen]);
  show(buttons, false);
  const rows = listed(view, term).map((thread) =>
    row(thread, (on) => {
      chosen[on ? 'add' : 'delete'](thread);
      show(buttons, chosen.size > 0);
    }),
  );
  const refresh = icon('div.T-I.nu[role=button][act=20]', t('Refresh', 'Aktualisieren'), redraw);
  return [
    toolbar(refresh, buttons),
    h('div.Cp[gh=tl]', {}, h('table.F.cf.zt[role=grid]', {}, h('tbody', {}, ...rows))),
  ];
}
