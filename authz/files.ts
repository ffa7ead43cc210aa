// Whose file is whose.

/** A file that the owner gave on a card is that card's agent's. One staged from the command line has no agent. */
export function mayUseFile(agent: string, file: { agent?: string }): boolean {
  return file.agent === undefined || file.agent === agent;
}
