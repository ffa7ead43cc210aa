import type * as z from 'zod';
import { PosternError } from './errors.ts';
import type { FileArgument } from './files.ts';
import { actingActions } from './tools/acting.ts';
import { draftingActions } from './tools/drafting.ts';
import { seeingActions } from './tools/seeing.ts';
import { sendingActions } from './tools/sending.ts';
import { shareActions } from './tools/shares.ts';
import { tabActions } from './tools/tabs.ts';

export const ACTIONS = {
  ...tabActions,
  ...seeingActions,
  ...actingActions,
  ...draftingActions,
  ...sendingActions,
  ...shareActions,
};

export type ActionName = keyof typeof ACTIONS;
export type Args<Name extends ActionName> = z.output<(typeof ACTIONS)[Name]['args']>;
export type Result<Name extends ActionName> = z.output<(typeof ACTIONS)[Name]['result']>;
export type Call = { [Name in ActionName]: { action: Name; args: Args<Name> } }[ActionName];

export const ACTION_NAMES = Object.keys(ACTIONS) as ActionName[];

/** What this build speaks, as each end advertises it. */
export const ACTION_VERSIONS: Record<string, number> = Object.fromEntries(
  ACTION_NAMES.map((name) => [name, ACTIONS[name].version]),
);

export function isActionName(name: string): name is ActionName {
  return Object.hasOwn(ACTIONS, name);
}

/** A schema's complaints, each with the field that it is about. */
export function describeIssues(error: z.ZodError): string {
  const described = error.issues.slice(0, 5).map(({ path, message }) => {
    const field = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`)).join('');
    return field ? `${field.replace(/^\./, '')}: ${message}` : message;
  });
  return described.join('; ').slice(0, 1000);
}

/** Throws `invalid_request` naming the field, or `too_large` when size is the only fault. */
export function parseCall(action: string, args: unknown): Call {
  if (!isActionName(action)) {
    throw new PosternError('invalid_request', `There is no tool named ${JSON.stringify(action.slice(0, 80))}.`, {
      next: `Use one of: ${ACTION_NAMES.join(', ')}.`,
    });
  }
  const parsed = ACTIONS[action].args.safeParse(args ?? {});
  if (parsed.success) return { action, args: parsed.data } as Call;
  const oversized = parsed.error.issues.every((issue) => issue.code === 'too_big' && issue.origin !== 'number');
  throw new PosternError(oversized ? 'too_large' : 'invalid_request', describeIssues(parsed.error));
}

/** Every ref that a call names. They must all be in one tab. */
export function refsOf(call: Call): string[] {
  if (call.action === 'fill') return [...call.args.fields.map(({ ref }) => ref), call.args.activate ?? []].flat();
  if (call.action === 'drag') return [call.args.ref, call.args.to];
  const { ref, within } = call.args as { ref?: string; within?: string };
  return [ref, within].filter((value) => value !== undefined);
}

export function opensTab(call: Call): call is Extract<Call, { action: 'open' | 'draft' }> {
  return call.action === 'open' || (call.action === 'draft' && call.args.url !== undefined);
}

export function filesOf(call: Call): FileArgument[] {
  if (call.action === 'draft') return call.args.attachments ?? [];
  return call.action === 'upload' ? call.args.files : [];
}
