// A send in a few words, for the owner.
import { summaryOf } from '../../actions/digest.ts';
import type { Payload } from '../../actions/payload.ts';
import { quoted } from './control-phrase.ts';

/** To follow "wants to". */
export function actionOf(payload: Payload): string {
  if (payload.type === 'SubmitForm') return 'submit a form';
  return payload.channel === undefined ? 'send an email' : 'send a message';
}

/** As `actionOf`, with what and to whom. */
export function titleOf(payload: Payload): string {
  if (payload.type === 'SubmitForm') return `${actionOf(payload)} with ${quoted(payload.control)}`;
  const subject = payload.subject ? `, ${quoted(payload.subject)},` : '';
  return `${actionOf(payload)}${subject} to ${summaryOf(payload)}`;
}
