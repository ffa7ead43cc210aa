// How a task sees: it takes the answer in hand if that will do, and otherwise looks. A look that came too early costs a tool
// its time, but neither a call nor bytes, since a model would have been slower to ask.
import type { Contender, Target } from './contender.ts';

const MOST_LOOKS = 50;

async function lookUntil(
  { meter }: Contender,
  answer: string,
  look: () => Promise<string>,
  isEnough: (text: string) => boolean,
): Promise<string> {
  const { calls = 0, bytes = 0 } = meter ?? {};
  let text = answer;
  for (let looks = 0; !isEnough(text); looks++) {
    if (looks === MOST_LOOKS) throw new Error(`it never showed what was needed: ${text}`);
    if (meter) Object.assign(meter, { calls, bytes });
    text = await look();
  }
  return text;
}

/** With `find`, which are words that the job names, a tool that has a search uses that. */
export async function refsOf(
  contender: Contender,
  answer: string,
  targets: Target[],
  find?: string,
): Promise<string[]> {
  const refsIn = (text: string): string[] => targets.flatMap((target) => contender.refOf(text, target) ?? []);
  const look = (): Promise<string> => (find && contender.find?.(find)) || contender.snapshot();
  return refsIn(await lookUntil(contender, answer, look, (text) => refsIn(text).length === targets.length));
}

/** The outcome is not known beforehand, so no tool may search for it. */
export async function readOutcome(contender: Contender, answer: string, words: string): Promise<void> {
  if (contender.awaitWords) await contender.awaitWords(words);
  else
    await lookUntil(
      contender,
      answer,
      () => contender.snapshot(true),
      (text) => text.includes(words),
    );
}
