import { control, h, icon, openMenu, t } from '../../page/dom.ts';
import { LABELS, type Thread } from '../mailbox.ts';
import { sayUndoable } from './notice.ts';
import { update } from './session.ts';

export function redraw(): void {
  dispatchEvent(new Event('redraw'));
}

export function file(chosen: Thread[], change: Partial<Thread>): void {
  for (const thread of chosen) update(thread, change);
  sayUndoable(
    change.folder === 'archive' ? t('Conversation archived.', 'Konversation archiviert.') : t('Done.', 'Fertig.'),
  );
  if (/^#[a-z]+\/[\da-f]{12}$/.test(location.hash)) location.hash = '#inbox';
  else redraw();
}

function labelMenu(anchor: Element, chosen: Thread[], moving: boolean): void {
  openMenu('div.J-M.agd[role=menu]', anchor, (close) => [
    h('div.J-M-JJ.asg', {}, h('input[type=text][ignoreesc=true]', { 'aria-label': t('Label as', 'Label zuweisen') })),
    ...LABELS.map((label) => {
      const had = chosen.every(({ labels }) => labels.includes(label));
      const choose = (): void => {
        close();
        for (const thread of chosen) {
          const others = thread.labels.filter((one) => one !== label);
          update(thread, { labels: had && !moving ? others : [...others, label] });
        }
        if (moving) file(chosen, { folder: 'archive' });
        else redraw();
      };
      return moving
        ? control('div.J-N[role=menuitem]', choose, { title: label }, h('div.J-N-Jz', {}, label))
        : control(
            'div.J-LC[role=menuitemcheckbox]',
            choose,
            { title: label, 'aria-checked': String(had) },
            h('div.J-LC-Jz', {}, label),
          );
    }),
    control(
      'div.J-JK[role=menuitem]',
      () => [close(), location.assign('#settings/labels')],
      {},
      t('Manage labels', 'Labels verwalten'),
    ),
  ]);
}

/** The buttons above a list or a thread, which work on what `chosen` gives. */
export function threadButtons(chosen: () => Thread[]): HTMLElement {
  const act = (code: number, label: string, change: Partial<Thread>): HTMLElement =>
    icon(`div.T-I.J-J5-Ji[role=button][act=${code}]`, label, () => file(chosen(), change));
  const menu = (picture: string, label: string, moving: boolean): HTMLElement => {
    const open = (): void => labelMenu(button, chosen(), moving);
    const button = icon('div.T-I.J-J5-Ji.mA[role=button][aria-haspopup=true]', label, open, h(`div.${picture}.T-I-J3`));
    return button;
  };
  // The simplified toolbar, which is the default, has "Label as" under "More".
  const more: HTMLElement = icon('div.T-I.J-J5-Ji.nf[role=button][aria-haspopup=true]', t('More', 'Mehr'), () =>
    openMenu('div.J-M[role=menu]', more, () => [
      control(
        'div.J-N[role=menuitem][aria-haspopup=true]',
        () => labelMenu(more, chosen(), false),
        {},
        t('Label as', 'Label zuweisen'),
      ),
    ]),
  );
  return h(
    'div.G-Ni.x-row',
    {},
    act(7, t('Archive', 'Archivieren'), { folder: 'archive' }),
    act(9, t('Report spam', 'Spam melden'), { folder: 'spam' }),
    act(10, t('Delete', 'Löschen'), { folder: 'trash' }),
    act(1, t('Mark as read', 'Als gelesen markieren'), { unread: false }),
    act(2, t('Mark as unread', 'Als ungelesen markieren'), { unread: true }),
    menu('ase', t('Move to', 'Verschieben nach'), true),
    more,
  );
}

export function toolbar(...buttons: HTMLElement[]): HTMLElement {
  return h('div.G-atb[gh=tm]', {}, h('div.x-row.x-pad.x-line[gh=mtb]', {}, ...buttons));
}
