import * as z from 'zod';
import { describeIssues } from '../../../actions/catalog.ts';
import { messageOf } from '../../../actions/errors.ts';
import { LIMITS } from '../../../actions/limits.ts';
import { promptSchema } from '../../../actions/wire/copilot.ts';
import type { Handlers } from '../../../actions/wire/method.ts';
import type { sharingToBrowser } from '../../../actions/wire/sharing.ts';
import { isOwnPage } from '../owner/protocol.ts';
import { answer, close, copilotReady, prompt, refresh, showUpdate, startCopilot, stop } from './copilot.ts';
import { watchGestures } from './gestures.ts';
import type { SharingOrder, SharingReply } from './protocol.ts';
import { sendPage } from './send-page.ts';

const inTab = z.strictObject({ chromeId: z.number().int() });
const index = z.number().int().min(0);
const orderSchema: z.ZodType<SharingOrder> = z.discriminatedUnion('sharing', [
  inTab.extend({ sharing: z.literal('sendPage'), note: z.string().max(LIMITS.phraseChars) }),
  inTab.extend({ sharing: z.literal('prompt'), text: promptSchema }),
  inTab.extend({ sharing: z.literal('answer'), position: index, option: index }),
  inTab.extend({ sharing: z.enum(['stop', 'refresh', 'restart']) }),
]);

export const sharingWireHandlers: Handlers<typeof sharingToBrowser> = { copilotUpdate: showUpdate };

function carryOut(order: SharingOrder): unknown {
  const { chromeId } = order;
  switch (order.sharing) {
    case 'sendPage':
      return sendPage(chromeId, { note: order.note });
    case 'prompt':
      return prompt(chromeId, order.text);
    case 'answer':
      return answer(chromeId, order.position, order.option);
    case 'stop':
      return stop(chromeId);
    case 'refresh':
      return refresh(chromeId);
    case 'restart':
      close(chromeId);
      return refresh(chromeId);
  }
}

async function obey(message: unknown): Promise<SharingReply> {
  const parsed = orderSchema.safeParse(message);
  if (parsed.error) return { problem: describeIssues(parsed.error) };
  try {
    await copilotReady;
    const said = await carryOut(parsed.data);
    return typeof said === 'string' ? { said } : {};
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

/** Call as the worker starts, so that Chrome can wake it for these events. */
export function startSharing(): void {
  startCopilot();
  watchGestures();
  chrome.runtime.onMessage.addListener((message: unknown, sender, reply) => {
    const isOurs = isOwnPage(sender) && typeof message === 'object' && message !== null && 'sharing' in message;
    if (isOurs) void obey(message).then(reply);
    return isOurs;
  });
}
