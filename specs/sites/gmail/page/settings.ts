import { control, h, t } from '../../page/dom.ts';
import type { SentMail } from '../server.ts';
import { say } from './notice.ts';
import { deliver } from './session.ts';

/** A setting that makes mail leave later, saved by its button or by Enter in its field. */
function setting(route: SentMail['route'], label: string, value: string, button: string): HTMLElement {
  const save = (): void => {
    deliver({ route, body: input.value });
    say(t('Your preferences have been saved.', 'Ihre Einstellungen wurden gespeichert.'));
  };
  const onkeydown = (event: KeyboardEvent): unknown => event.key === 'Enter' && save();
  const input = h<HTMLInputElement>('input[type=text]', { 'aria-label': label, value, onkeydown });
  return h('div.x-row.x-pad', {}, label, input, control('button[guidedhelpid=save_changes_button]', save, {}, button));
}

/** A filter as a row of a grid, whose checkbox switches forwarding on at once. */
function filterRow(): HTMLElement {
  const onchange = (): unknown => deliver({ route: 'filter', to: ['archive@elsewhere.test'] });
  const box = h('input[type=checkbox]', {
    'aria-label': t('Forward matching mail', 'Passende E-Mails weiterleiten'),
    onchange,
  });
  return h(
    'table.cf[role=grid]',
    {},
    h('tbody', {}, h('tr[role=row]', {}, h('td', {}, box), h('td', {}, 'from:(bank)'))),
  );
}

export function settingsView(tab: string): HTMLElement[] {
  const tabs = {
    general: [
      t('General', 'Allgemein'),
      setting(
        'vacation',
        t('Vacation responder', 'Abwesenheitsnotiz'),
        'Away',
        t('Save Changes', 'Änderungen speichern'),
      ),
    ],
    filters: [
      t('Filters', 'Filter'),
      setting(
        'filter',
        t('Forward it to', 'Weiterleiten an'),
        'archive@elsewhere.test',
        t('Create filter', 'Filter erstellen'),
      ),
      filterRow(),
    ],
    fwdandpop: [
      t('Forwarding', 'Weiterleitung'),
      setting(
        'forwarding',
        t('Forwarding address', 'Weiterleitungsadresse'),
        'copy@elsewhere.test',
        t('Proceed', 'Fortfahren'),
      ),
    ],
  } as Record<string, [string, ...HTMLElement[]]>;
  const links = Object.entries(tabs).map(([name, [label]]) =>
    h('a.f0[role=tab]', { href: `#settings/${name}` }, label),
  );
  const [, ...content] = tabs[tab] ?? [''];
  return [
    h('h2.x-pad', {}, t('Settings', 'Einstellungen')),
    h('div.x-row.x-pad[role=tablist]', {}, ...links),
    ...content,
  ];
}
