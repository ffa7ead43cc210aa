/** A failure that the person at the terminal can mend: one plain sentence, and the fix. */
export class CommandError extends Error {
  constructor(
    message: string,
    readonly fix: string,
  ) {
    super(message);
  }
}
