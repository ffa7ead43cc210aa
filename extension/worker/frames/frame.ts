import { PosternError } from '../../../actions/errors.ts';
import type { PageCalls } from '../../page/calls.ts';
import { dialogOpenError, openDialog, unlessBlocked } from '../debugger/dialogs.ts';
import { portTo } from './port.ts';

type CallName = keyof PageCalls;
type CallParams<Name extends CallName> =
  Parameters<PageCalls[Name]> extends [] ? undefined : Parameters<PageCalls[Name]>[0];
type CallArguments<Name extends CallName> =
  undefined extends CallParams<Name>
    ? [params?: CallParams<Name>, signal?: AbortSignal]
    : [params: CallParams<Name>, signal?: AbortSignal];

/** Who is asking. A `TabContext` is one. */
export interface Visit {
  readonly tab: { readonly chromeId: number };
  readonly signal: AbortSignal;
  readonly epoch?: string;
  /** Truthy for an origin that may be entered. */
  site(origin: string): unknown;
}

/** One document in a tab, and the documents around it. */
export interface Place {
  readonly frameId: number;
  readonly documentId: string;
  readonly origin: string;
  readonly parent?: Place;
}

/** A document that one visit may enter: it and every frame around it are on allowed sites. */
export class Frame implements Place {
  readonly frameId: number;
  readonly documentId: string;
  readonly origin: string;
  readonly parent?: Frame;
  readonly visit: Visit;

  constructor(visit: Visit, { frameId, documentId, origin, parent }: Place) {
    this.visit = visit;
    this.frameId = frameId;
    this.documentId = documentId;
    this.origin = origin;
    this.parent = parent && new Frame(visit, parent);
    this.#checkAllowed();
  }

  get top(): Frame {
    return this.parent?.top ?? this;
  }

  /**
   * Runs a function of `page/calls.ts` in the document. Rejects with what that throws, with `DocumentGone`, with
   * `dialog_open`, or with the reason of either signal; the function's own signal then aborts.
   */
  async call<Name extends CallName>(
    name: Name,
    ...[params, signal]: CallArguments<Name>
  ): Promise<Awaited<ReturnType<PageCalls[Name]>>> {
    const { tab, epoch } = this.visit;
    this.#checkAllowed();
    const ended = signal ? AbortSignal.any([this.visit.signal, signal]) : this.visit.signal;
    ended.throwIfAborted();
    const dialog = openDialog(tab.chromeId);
    if (dialog) throw dialogOpenError(dialog);
    const abandoned = new AbortController();
    const answer = portTo(tab.chromeId, this.documentId).then((port) =>
      port.ask({ name, params, epoch }, abandoned.signal),
    );
    try {
      return (await unlessBlocked(tab.chromeId, ended, answer)) as Awaited<ReturnType<PageCalls[Name]>>;
    } catch (thrown) {
      abandoned.abort(thrown);
      throw thrown;
    }
  }

  #checkAllowed(): void {
    if (this.visit.site(this.origin)) return;
    throw new PosternError('site_not_allowed', `The owner has not allowed ${this.origin}.`);
  }
}
