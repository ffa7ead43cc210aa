import type * as z from 'zod';

/** One kind of request on the channel. The receiver parses `params`, and the sender parses `result`. */
export interface Method {
  params: z.ZodType;
  result: z.ZodType;
}
export type Methods = Record<string, Method>;

export interface Progress {
  message: string;
  done?: number;
  total?: number;
}

export interface Exchange {
  /** Aborts when the caller cancels or the connection closes. */
  signal: AbortSignal;
  progress(update: Progress): void;
}

/** Handlers start in the order that requests arrive. A thrown `PosternError` reaches the caller as one. */
export type Handlers<Table extends Methods> = {
  [Name in keyof Table]: (
    params: z.output<Table[Name]['params']>,
    exchange: Exchange,
  ) => z.input<Table[Name]['result']> | Promise<z.input<Table[Name]['result']>>;
};

/** The other end of one connection. */
export interface Remote<Table extends Methods> {
  /** Aborting `signal` asks the handler to stop. The promise still settles with its answer. */
  request<Name extends keyof Table & string>(
    name: Name,
    params: z.input<Table[Name]['params']>,
    options?: Partial<Exchange>,
  ): Promise<z.output<Table[Name]['result']>>;
  /** A request whose result nobody waits for. It never throws. */
  notify<Name extends keyof Table & string>(name: Name, params: z.input<Table[Name]['params']>): void;
}
