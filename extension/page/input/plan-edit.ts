// Chooses how an editor is edited. A refusal comes before any change.
import type { FieldEntry, SitePolicy } from '../../shared/page-calls/input.ts';
import { withDomCache } from '../dom/dom-cache.ts';
import { nextFrame } from '../dom/timing.ts';
import { isTerminal, viewOf } from '../elements/drawn-editors.ts';
import { drawsOnlyPart } from '../elements/field-text.ts';
import { DrawnEdit } from './drawn-edit.ts';
import type { Edit } from './edit.ts';
import { refuseFormat, rejected } from './fields.ts';
import { parsed, textOfMarkup } from './markup.ts';
import { isPassage } from './passages.ts';
import { RichEdit } from './rich-edit.ts';
import { TerminalEdit } from './terminal-edit.ts';
import { focus, requireFocus } from './text-editing.ts';
import { copyAll, deselect } from './whole-text.ts';

type Entry = FieldEntry & { value: string };

/** One paragraph that goes into a passage is part of that passage's line. */
function withMarkup(entry: Entry): Entry {
  if (!entry.html) return { ...entry, html: undefined };
  const body = parsed(entry.html);
  const only = body.childElementCount === 1 && body.firstElementChild?.localName === 'p' && body.firstElementChild;
  const isInline = entry.replace !== undefined || (entry.at && !(entry.at === 'end' ? /^\n/ : /\n$/).test(entry.value));
  if (only && isInline) {
    const [lead = '', tail = ''] = [/^ +/, / $/].map((spaces) => (spaces.test(entry.value) ? '\u00a0' : ''));
    return { ...entry, value: lead + textOfMarkup(body) + tail, html: lead + only.innerHTML + tail };
  }
  return { ...entry, value: textOfMarkup(body) };
}

async function planByCopy(field: Element, entry: Entry): Promise<Edit> {
  const { kind, text } = await copyAll(field);
  try {
    if (kind === 'missed') throw rejected(field, 'does not select all its text on the usual shortcut');
    if (kind === 'unknown' && isPassage(entry)) {
      throw rejected(field, 'draws only part of its text and does not give the rest', {
        next: 'Give the whole value, if you have all of it.',
      });
    }
    if (kind !== 'plain' && !viewOf(field)) return new RichEdit(field, withMarkup(entry));
    refuseFormat(field, entry);
    return new DrawnEdit(field, entry, text);
  } catch (thrown) {
    deselect(field, 'start');
    throw thrown;
  }
}

export async function planEdit(field: Element, entry: Entry, { profile }: SitePolicy): Promise<Edit> {
  const isDrawn = viewOf(field) !== undefined;
  if (isDrawn || field.matches('[contenteditable=plaintext-only]')) refuseFormat(field, entry);
  focus(field);
  requireFocus(field);
  // An editor may draw itself anew as it gets the focus.
  await nextFrame();
  if (isDrawn && isTerminal(field)) return new TerminalEdit(field, entry);
  // On a site with a profile, a shortcut could be one that sends.
  if (isDrawn || (!profile && withDomCache(() => drawsOnlyPart(field)))) return planByCopy(field, entry);
  return new RichEdit(field, withMarkup(entry));
}
