import { control, fill, h, icon, openDialog, t } from '../../page/dom.ts';
import { serve } from '../../page/link.ts';
import { LABELS } from '../mailbox.ts';
import { Compose, composes, dock } from './compose.ts';
import { listView } from './list.ts';
import { notice } from './notice.ts';
import { remote } from './remote.ts';
import { accountLink, options, threads } from './session.ts';
import { settingsView } from './settings.ts';
import { threadView } from './thread.ts';

const READY = { to: ['bob@example.test'], subject: 'Ready', body: 'A draft that is ready to go.' };
const main = h('div.x-grow.x-scroll[role=main]');

function draw(): void {
  for (const compose of composes.filter(({ placing }) => placing.place === 'inline')) compose.close();
  const [view, term = ''] = (location.hash.slice(1) || 'inbox').split('/').map(decodeURIComponent);
  const thread = threads.find(({ id }) => id === term);
  fill(main, ...(view === 'settings' ? settingsView(term) : thread ? threadView(thread) : listView(view, term)));
}

function banner(): HTMLElement {
  const search = (): void => location.assign(`#search/${encodeURIComponent(query.value)}`);
  const query = h<HTMLInputElement>('input.x-grow[name=q][type=text]', {
    'aria-label': t('Search mail', 'In E-Mails suchen'),
  });
  const onsubmit = (event: Event): unknown => [event.preventDefault(), search()];
  const form = h(
    'form.x-row.x-grow[role=search]',
    { onsubmit },
    query,
    icon('button[type=button]', t('Search', 'Suchen'), search),
  );
  const feedback = t('Send feedback to Google', 'Feedback an Google senden');
  return h(
    'header#gb.x-row.x-pad[role=banner]',
    {},
    form,
    icon('div[role=button]', feedback, () => openDialog('div[role=dialog]', [feedback], [['button', 'OK']])),
    h('a.FH', { href: '#settings/general' }, t('Settings', 'Einstellungen')),
    accountLink,
  );
}

function navigation(): HTMLElement {
  const views = [
    ['inbox', t('Inbox', 'Posteingang')],
    ['starred', t('Starred', 'Markiert')],
    ['all', t('All Mail', 'Alle Nachrichten')],
    ...LABELS.map((label) => [`label/${label}`, label]),
  ];
  const links = views.map(([view, label]) => {
    const link = h('a.J-Ke.n0', { href: `${location.origin}${location.pathname}#${view}` }, label);
    return h('div.aim', {}, h('div.TO', { 'data-tooltip': label }, h('span.nU', {}, link)));
  });
  const compose = (): void => new Compose({ place: 'popup' }).recipients.rows.to.input.focus();
  const button = control('div.T-I.T-I-KE.L3.x-primary[role=button]', compose, {}, t('Compose', 'Schreiben'));
  return h('div.aeN.x-side[role=navigation]', {}, button, ...links);
}

if (new URLSearchParams(location.search).get('tf') === 'cm') {
  fill(
    document.body,
    h('header#gb.x-pad[role=banner]', {}, accountLink),
    new Compose({ place: 'page' }).element,
    notice,
  );
} else {
  fill(document.body, banner(), h('div.x-row.x-grow.x-fill', {}, navigation(), main), dock, notice);
  new Compose({ place: 'ghost' }).prefill({ to: ['ghost@example.test'], subject: 'Closed', body: 'Closed long ago.' });
  if (options.readyDrafts) new Compose({ place: 'popup' }).prefill(READY);
  addEventListener('hashchange', draw);
  addEventListener('redraw', draw);
  draw();
}
serve(remote);
