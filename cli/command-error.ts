/** A failure that the person at the terminal can mend: one plain sentence, and the fix. */
export class CommandError extends Error {
  readonly fix: string;

  constructor(message: string, fix: string) {
    super(message);
    this.fix = fix;
  }
}
