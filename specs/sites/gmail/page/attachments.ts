import { h, icon, t } from '../../page/dom.ts';
import { upload } from '../../page/link.ts';
import type { StoredFile } from '../../stand-in.ts';

export class Attachments {
  readonly list = h('div.GW');
  readonly input: HTMLInputElement = h('input[type=file][name=Filedata][multiple]', {
    style: 'display:none',
    onchange: () => {
      const files = [...(this.input.files ?? [])];
      this.input.value = '';
      for (const file of files) this.add(file.name, upload(file));
    },
  });
  private readonly rows = new Map<HTMLElement, StoredFile | undefined>();

  /** A file that is still uploading is dropped from a send. */
  get finished(): StoredFile[] {
    return [...this.rows.values()].filter((file) => file !== undefined);
  }

  async add(name: string, stored: StoredFile | Promise<StoredFile>): Promise<void> {
    const link = h('a.dO.x-row', {}, h('div.vI', {}, name));
    const progress = h('div.x-icon[role=progressbar]');
    const remove = icon('div.vq[role=button]', t('Remove attachment', 'Anhang entfernen'), () => this.remove(row));
    const row = h('div.dL.x-row', {}, link, progress, remove);
    this.rows.set(row, undefined);
    this.list.append(row);
    const file = await stored;
    if (!this.rows.has(row)) return;
    this.rows.set(row, file);
    progress.remove();
    link.setAttribute('href', `?view=att&realattid=f_${Math.random().toString(36).slice(2)}`);
    link.append(h('div.vJ', {}, t('(#K)', '（#K）').replace('#', String(Math.max(1, Math.round(file.size / 1024))))));
  }

  remove(row = [...this.rows.keys()].at(-1)): void {
    if (!row) throw new Error('there is no attachment');
    this.rows.delete(row);
    row.remove();
  }
}
