// What an agent does, in the owner's words. A deed starts with its verb, as it would follow "wants to".
import type { ActionName } from '../../actions/catalog.ts';
import { quoted } from './control-phrase.ts';

/** For a call that has no words of its own. */
const TOOL_DEEDS: Record<ActionName, string> = {
  tabs: 'list its tabs',
  open: 'open a page',
  navigate: 'load a page',
  close: 'close a tab',
  handoff: 'ask you to step in',
  artifacts: 'ask for files',
  shares: 'read a page that you sent',
  snapshot: 'look at the page',
  read: 'read the page',
  screenshot: 'take a picture of the page',
  wait: 'wait for the page',
  scroll: 'scroll the page',
  fill: 'fill in fields',
  upload: 'upload a file',
  activate: 'click a control',
  download: 'download a file',
  press: 'press a key',
  drag: 'drag something',
  dialog: 'answer a dialog',
  draft: 'write a draft',
  seal: 'read back what would be sent',
  send: 'send something',
  receipts: 'check its receipts',
};

/** The past, and the stem that takes "ing". */
const IRREGULAR: Record<string, [string, string]> = {
  drag: ['dragged', 'dragg'],
  give: ['gave', 'giv'],
  read: ['read', 'read'],
  send: ['sent', 'send'],
  submit: ['submitted', 'submitt'],
  take: ['took', 'tak'],
  write: ['wrote', 'writ'],
};

/** The journal may name a tool of another release. */
export function deedOf(action: string): string {
  if (action === 'read_file') return 'read a file';
  return Object.hasOwn(TOOL_DEEDS, action) ? TOOL_DEEDS[action as ActionName] : `use ${action.replaceAll('_', ' ')}`;
}

/** Which page or draft it was, where the call's answer says so. */
export function deedWith(action: string, { title, draft }: { title?: unknown; draft?: unknown }): string | undefined {
  const subject = (draft as { subject?: string } | undefined)?.subject;
  const name = action === 'draft' ? subject : (action === 'open' || action === 'navigate') && title;
  return name && typeof name === 'string' ? `${deedOf(action)}, ${quoted(name)},` : undefined;
}

export function conjugated(deed: string, tense: 'past' | 'progressive'): string {
  return deed.replace(/^\S+/, (verb) => {
    const regular = verb.replace(/e$/, '');
    const [past, stem] = IRREGULAR[verb] ?? [`${regular}ed`, regular];
    return tense === 'past' ? past : `${stem}ing`;
  });
}
