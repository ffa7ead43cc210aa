// The `activate` and `press` tools.
import type { Args } from '../../../../actions/catalog.ts';
import { PosternError } from '../../../../actions/errors.ts';
import type { Modifier } from '../../../../actions/tools/acting.ts';
import { reachesClipboard } from '../../../../authz/controls.ts';
import type { TabContext } from '../../core/context.ts';
import type { Frame } from '../../core/frame.ts';
import { requireInReach } from '../../core/frame-geometry.ts';
import { frameOfRef } from '../../core/frames.ts';
import { acceptInput, type InputReply } from './action-result.ts';
import { allow, pointValue } from './describe-change.ts';
import { withHover } from './hover.ts';
import { onceAllowed } from './prepare-tab.ts';

const VERBS = { click: 'click', double: 'double-click', context: 'right-click', hover: 'point at' };

/** The fields that the same call has just filled, and those of them that are in the control's document. */
export interface AfterFill {
  filled?: string[];
  holding?: string[];
}

function chordOf(modifiers: readonly Modifier[], last: string): string {
  return [...new Set(modifiers), last].join('+');
}

async function selectPassage(context: TabContext, frame: Frame, ref: string, passage: string): Promise<InputReply> {
  const values = [{ label: 'Passage', value: passage }];
  const allowing = allow(context, [[frame, { ref, interaction: 'fill' }]], (it) => `select text in ${it}`, values);
  return onceAllowed(context, frame, allowing, async ([allowed]) => {
    await requireInReach(frame, ref);
    await context.input.call(frame, 'selectPassage', { ...allowed, passage });
  });
}

export async function activate(
  context: TabContext,
  args: Args<'activate'>,
  { holding, filled }: AfterFill = {},
): Promise<InputReply> {
  const { ref, gesture = 'click', at, modifiers = [], select } = args;
  const frame = await frameOfRef(context, ref);
  if (select) return selectPassage(context, frame, ref, select);
  const held = modifiers.length > 0 ? `, holding ${[...new Set(modifiers)].join(' and ')}` : '';
  const phrase = (it: string): string => `${VERBS[gesture]} ${it}${held}`;
  const allowing = allow(
    context,
    [[frame, { ref, interaction: gesture, at, modifiers, holding }]],
    phrase,
    pointValue('Point', at),
  );
  return onceAllowed(
    context,
    frame,
    allowing,
    async ([allowed]) => {
      acceptInput(await withHover(context, frame, ref, () => context.input.gestureOn(frame, allowed, gesture)));
    },
    async () => ({ hovered: gesture === 'hover', filled }),
  );
}

export async function press(
  context: TabContext,
  { ref, key, modifiers = [] }: Args<'press'>,
  { holding, filled }: AfterFill = {},
): Promise<InputReply> {
  const chord = chordOf(modifiers, key);
  if (reachesClipboard(key, modifiers)) {
    throw new PosternError(
      'invalid_request',
      `${chord} would use the owner's clipboard, which Postern never touches.`,
      {
        next: 'Get text with `read`, and put it in with `fill`.',
      },
    );
  }
  const frame = await frameOfRef(context, ref);
  const interaction = { key, isChord: modifiers.length > 0 };
  const allowing = allow(context, [[frame, { ref, interaction, holding }]], (it) => `press ${chord} on ${it}`);
  return onceAllowed(
    context,
    frame,
    allowing,
    async ([allowed]) => {
      const actionPoint = await withHover(context, frame, ref, async () => {
        await requireInReach(frame, ref);
        return context.input.call(frame, 'prepareKey', allowed);
      });
      acceptInput(await context.input.press(frame, actionPoint, key, modifiers));
    },
    async () => ({ filled }),
  );
}
