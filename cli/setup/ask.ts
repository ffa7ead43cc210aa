import { isCancel } from '@clack/prompts';
import { CommandError } from '../command-error.ts';

/** The answer to a prompt. Throws if the person cancelled it. */
export async function answerOf<Answer>(prompt: Promise<Answer>): Promise<Exclude<Answer, symbol>> {
  const answer = await prompt;
  if (isCancel(answer)) throw new CommandError('Setup was cancelled.', 'Run `postern setup` again to carry on.');
  return answer as Exclude<Answer, symbol>;
}
