// What an agent is told of a prompt that only the owner can answer.
import type { Prompt } from '../../../shared/page-calls/snapshot.ts';

const WANTS: Record<Exclude<Prompt, 'print'>, string> = {
  geolocation: "know the owner's location",
  notifications: 'show notifications',
  camera: 'use the camera',
  microphone: 'use the microphone',
  'clipboard-read': 'read the clipboard',
};

export function noteOn(prompt: Prompt): string {
  return prompt === 'print'
    ? 'The page asked for the print dialog, which Postern did not open. To print, call `handoff`.'
    : `The page asks for permission to ${WANTS[prompt]}, and only the owner can answer. If the job needs it, call \`handoff\`.`;
}
