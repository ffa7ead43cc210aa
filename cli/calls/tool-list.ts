import type { Tool, ToolAnnotations } from '@modelcontextprotocol/server';
import * as z from 'zod';
import type { Effect } from '../../actions/action.ts';
import { ACTION_NAMES, ACTIONS, type ActionName } from '../../actions/catalog.ts';

/** Postern checks these itself and names the field; in the list they would cost every conversation its tokens. */
const UNLISTED = ['$schema', 'pattern', 'minLength', 'maxLength', 'minItems', 'maxItems', 'additionalProperties'];

/** Only what differs from MCP's defaults: not read-only, destructive, not idempotent, open-world. */
const BY_EFFECT: Record<Effect, ToolAnnotations> = {
  none: { readOnlyHint: true },
  observe: { readOnlyHint: true },
  move: { readOnlyHint: false, destructiveHint: false },
  prepare: { readOnlyHint: false, destructiveHint: false },
  change: { readOnlyHint: false, destructiveHint: true },
  send: { readOnlyHint: false, destructiveHint: true, idempotentHint: true },
};

/** These touch no page, and yet are more than a look. */
const BY_NAME: Partial<Record<ActionName, ToolAnnotations>> = { close: BY_EFFECT.change, handoff: BY_EFFECT.move };

function inputSchemaOf(name: ActionName): Tool['inputSchema'] {
  const schema = z.toJSONSchema(ACTIONS[name].args, { io: 'input' });
  const isNoise = (key: string, value: unknown): boolean =>
    UNLISTED.includes(key) ||
    (key === 'maximum' && value === Number.MAX_SAFE_INTEGER) ||
    (key === 'required' && String(value) === '');
  return JSON.parse(JSON.stringify(schema, (key, value) => (isNoise(key, value) ? undefined : value)));
}

function describeTool(name: ActionName): Tool {
  const { description, effect } = ACTIONS[name];
  return { name, description, inputSchema: inputSchemaOf(name), annotations: BY_NAME[name] ?? BY_EFFECT[effect] };
}

export function toolList(): Tool[] {
  return ACTION_NAMES.map(describeTool);
}
