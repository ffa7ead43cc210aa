const MOST_REMEMBERED = 500;

/** By document ID, for what can be found out again. Chrome does not say when a document is gone for good. */
export class ByDocument<Value> extends Map<string, Value> {
  override set(documentId: string, value: Value): this {
    if (this.size >= MOST_REMEMBERED) this.clear();
    return super.set(documentId, value);
  }
}
