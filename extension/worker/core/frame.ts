// The only way into a page's script. Each call first checks that the frame's site is still allowed.
import type * as z from 'zod';
import { PosternError } from '../../../actions/errors.ts';
import { PAGE_ANSWERS } from '../../../actions/page-answers.ts';
import type { InputCalls, PageCalls, ParamsOf, ReadCalls, ResultOf } from '../../shared/page-protocol.ts';
import type { DocumentNotes, FrameInfo } from '../platform/chrome-tab.ts';
import { throwIfDialogOpen, unlessBlocked } from './dialogs.ts';
import type { FrameAccess } from './frame-access.ts';

type CallArguments<Name extends keyof PageCalls> =
  undefined extends ParamsOf<Name>
    ? [params?: undefined, signal?: AbortSignal]
    : [params: ParamsOf<Name>, signal?: AbortSignal];

export function parseAnswer<Name extends keyof PageCalls>(name: Name, answer: unknown): ResultOf<Name> {
  const schemas: { [Each in keyof PageCalls]?: z.ZodType<ResultOf<Each>> } = PAGE_ANSWERS;
  const parsed = schemas[name]?.safeParse(answer) ?? { success: true, data: answer as ResultOf<Name> };
  if (parsed.success) return parsed.data;
  throw new PosternError('not_reachable', `The page's answer to ${name} is malformed.`, {
    next: 'Load it again with `navigate`.',
  });
}

/** A document that may be entered: it and every frame around it are on allowed sites. */
export class Frame implements FrameInfo {
  readonly frameId: number;
  readonly documentId: string;
  readonly origin: string;
  readonly parent?: Frame;

  constructor(
    readonly access: FrameAccess,
    { frameId, documentId, origin, parent }: FrameInfo,
  ) {
    this.frameId = frameId;
    this.documentId = documentId;
    this.origin = origin;
    this.parent = parent && new Frame(access, parent);
    this.#checkAllowed();
  }

  get top(): Frame {
    return this.parent?.top ?? this;
  }

  /** Innermost first. */
  get ancestors(): Frame[] {
    return this.parent ? [this.parent, ...this.parent.ancestors] : [];
  }

  /** Without the access, to keep. */
  get info(): FrameInfo {
    return { frameId: this.frameId, documentId: this.documentId, origin: this.origin, parent: this.parent?.info };
  }

  get notes(): DocumentNotes {
    return this.access.chromeTab.notesOn(this.documentId);
  }

  /**
   * Runs a function of `page/calls.ts` in the document. Rejects with what that throws, with `DocumentGone`, with
   * `dialog_open`, or with the reason of either signal; the function's own signal then aborts.
   */
  call<Name extends keyof ReadCalls>(name: Name, ...[params, signal]: CallArguments<Name>): Promise<ResultOf<Name>> {
    return this.#ask(name, params, signal ? AbortSignal.any([this.access.signal, signal]) : this.access.signal);
  }

  /** For `Input` alone. `check` runs in the same task that posts the call. */
  sendInput<Name extends keyof InputCalls>(
    name: Name,
    params: ParamsOf<Name>,
    check: () => void,
  ): Promise<ResultOf<Name>> {
    return this.#ask(name, params, this.access.signal, check);
  }

  async #ask<Name extends keyof PageCalls>(
    name: Name,
    params: unknown,
    signal: AbortSignal,
    check?: () => void,
  ): Promise<ResultOf<Name>> {
    const { access } = this;
    this.#checkAllowed();
    signal.throwIfAborted();
    throwIfDialogOpen(access);
    const abandoned = new AbortController();
    const answer = access.chromeTab.port(this.documentId).then((port) => {
      abandoned.signal.throwIfAborted();
      check?.();
      return port.ask({ name, params, epoch: access.epoch }, abandoned.signal);
    });
    try {
      return parseAnswer(name, await unlessBlocked(access, answer, signal));
    } catch (thrown) {
      abandoned.abort(thrown);
      throw thrown;
    }
  }

  #checkAllowed(): void {
    if (!this.access.site(this.origin))
      throw new PosternError('site_not_allowed', `The owner has not allowed ${this.origin}.`);
  }
}
