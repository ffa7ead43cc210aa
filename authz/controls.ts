// Rules about single elements. The page supplies the facts, and applies these again as each event arrives.
import type { ControlClass, Interaction, Risk } from '../actions/policy.ts';
import type { Modifier } from '../actions/tools/acting.ts';

const BY_STRICTNESS: ControlClass[] = ['sending', 'unknown', 'housekeeping', 'browsing'];

export function strictest(classes: readonly ControlClass[]): ControlClass {
  return BY_STRICTNESS.find((each) => classes.includes(each)) ?? 'unknown';
}

/** What a profile says of an element. Each is a function, since most decisions need only the first few. */
export interface ControlFacts {
  sends(): boolean;
  isInEditorFrame(): boolean;
  isInComposer(): boolean;
  isComposerField(): boolean;
  isSearchField(): boolean;
  isField(): boolean;
  /** It holds a typed address, which Enter turns into a chip. */
  makesChip(): boolean;
  /** ArrowUp may bring a sent message back into it, which the next send would overwrite. */
  mayRecall(): boolean;
  /** The list of the profile that names it. */
  listed(): ControlClass;
  hasOpenMenu(): boolean;
  /** The classes of its menu's highlighted items. */
  highlighted(): ControlClass[];
}

function classOfKey(key: string, control: ControlFacts): ControlClass {
  const own = control.listed();
  if (control.isField()) return key === 'Enter' ? 'unknown' : own;
  if (key === 'Delete' || key === 'Backspace') return strictest([own, 'housekeeping']);
  if (key !== 'Enter' && key !== 'Space') return own;
  // While a menu is open, the key works its highlighted item, though the focus stays on the button.
  const highlighted = control.highlighted();
  return strictest([own, ...highlighted, highlighted.length === 0 && control.hasOpenMenu() ? 'unknown' : 'browsing']);
}

/** No profile knows its site's shortcuts, and Enter with some modifier sends from anywhere in most composers. */
function classOfChord(key: string, control: ControlFacts): ControlClass {
  const activates = key === 'Enter' || key === 'Space';
  if (activates && (control.isInComposer() || control.isInEditorFrame())) return 'sending';
  return strictest([classOfControl({ key }, control), 'unknown']);
}

/** Whatever the profile does not name is `unknown`. */
export function classOfControl(interaction: Interaction, control: ControlFacts): ControlClass {
  if (interaction === 'hover') return 'browsing';
  if (control.sends()) return 'sending';
  if (typeof interaction === 'object' && interaction.isChord) return classOfChord(interaction.key, control);
  const key = typeof interaction === 'object' ? interaction.key : undefined;
  if (key === 'ArrowUp' && control.mayRecall()) return 'unknown';
  if (control.isInEditorFrame()) return key === 'Enter' ? 'sending' : 'browsing';
  if (control.isComposerField()) return key === 'Enter' && !control.makesChip() ? 'sending' : 'browsing';
  if (control.isSearchField()) return 'browsing';
  if (key) return classOfKey(key, control);
  const own = control.listed();
  if (interaction === 'drag' || interaction === 'drop') return strictest([own, 'housekeeping']);
  return interaction === 'upload' && !control.isInComposer() ? strictest([own, 'unknown']) : own;
}

/** On a site with a profile. Agreeing to "Send without a subject?" sends. */
export function classOfDialog(type: string, accept: boolean): ControlClass {
  if (!accept || type === 'alert') return 'browsing';
  return type === 'beforeunload' ? 'housekeeping' : 'unknown';
}

/** A secret field may be pointed at, and edited only on a development site. */
export function mayTouchSecret(interaction: Interaction, { development }: { development?: boolean }): boolean {
  return development === true || (typeof interaction === 'string' && !['fill', 'drag', 'drop'].includes(interaction));
}

/** Whether consent that was given for one risk covers what the element would do now. */
export function isCoveredBy(allowed: Risk, { control, submits, mayPost, plainly }: Risk): boolean {
  if (plainly === 'acts by link' && allowed.plainly !== plainly) return false;
  const isNoStricter = !control || (allowed.control && strictest([control, allowed.control]) === allowed.control);
  const isSameSubmit = submits?.method === allowed.submits?.method && submits?.target === allowed.submits?.target;
  return Boolean(isNoStricter) && (!submits || isSameSubmit) && (!mayPost || allowed.mayPost === true);
}

/** Whether Chrome would answer this chord by reading or writing the system's clipboard. */
export function reachesClipboard(key: string, modifiers: readonly Modifier[]): boolean {
  if (key === 'Delete') return modifiers.includes('Shift');
  return /^[cvx]$/i.test(key) && (modifiers.includes('Control') || modifiers.includes('Meta'));
}
