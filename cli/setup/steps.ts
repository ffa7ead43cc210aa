import { LIMITS } from '../../actions/limits.ts';

/** With Developer mode off, the reload arrow disables the extension. */
export const RELOAD_STEP = `restart the browser, or turn on "Developer mode" on chrome://extensions and press Postern's reload arrow.`;

export function numbered(steps: string[]): string {
  return steps.map((step, index) => `${index + 1}. ${step}`).join('\n');
}

export function pairingSteps({ page, proof }: { page: string; proof: string }): string[] {
  return [
    `Open the pairing page:\n   ${page}`,
    `Paste this proof, which works once, within ${LIMITS.proofMs / 60_000} minutes:\n   ${proof}`,
    'Press "Show pairing code", then "Copy".',
    'Open Postern\'s popup in the browser, paste, and press "Pair this browser".',
  ];
}

export function loadUnpackedSteps(folder: string): string[] {
  const typePath = { darwin: 'Cmd+Shift+G', win32: 'Alt+D' }[process.platform as string] ?? 'Ctrl+L';
  return [
    'Open chrome://extensions and turn on "Developer mode". Leave it on, or the browser disables the extension.',
    `Press "Load unpacked" and choose this folder (${typePath} lets you paste it):\n   ${folder}`,
    'Pin Postern under the puzzle piece in the toolbar.',
  ];
}
