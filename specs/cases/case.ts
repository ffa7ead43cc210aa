import { inlineFile, refIn, type TestAgent } from '../support/agent.ts';

/** One tool call. Keys other than these are the tool's own arguments. */
export interface Step {
  /** A tool, or `change` to run the page's own `change()`. */
  do: string;
  /** The element, by its name in the latest snapshot. */
  name?: string;
  /** Which of several with that name, counted from 0. */
  nth?: number;
  onto?: string;
  value?: unknown;
  /** Several fields, by name. */
  values?: Record<string, unknown>;
  file?: { name: string; text: string };
  files?: { name: string; text: string }[];
  error?: string | string[];
  has?: string[];
  lacks?: string[];
  [argument: string]: unknown;
}

export interface Case {
  why: string;
  /** A file in `pages/`, or else `html`. */
  page?: string;
  html?: string;
  steps: Step[];
  /** All that the page passes to `record`, in order. */
  records: string[];
}

export function argumentsOf(step: Step, tab: string, snapshot: string): Parameters<TestAgent['call']>[1] {
  const { do: tool, name, nth, onto, value, values, file, files, error, has, lacks, ...own } = step;
  if (tool === 'fill') {
    const fields = Object.entries(values ?? { [name ?? '']: value });
    return { fields: fields.map(([label, wanted]) => ({ ref: refIn(snapshot, label, nth), value: wanted })) };
  }
  return {
    ...own,
    ...(name === undefined ? { tab } : { ref: refIn(snapshot, name, nth) }),
    ...(onto && { to: refIn(snapshot, onto) }),
    ...(tool === 'upload' && {
      files: (files ?? [file ?? { name: '', text: '' }]).map((each) => inlineFile(each.name, each.text)),
    }),
  };
}

type More = Omit<Step, 'do'>;

export const snapshot = (more?: More): Step => ({ do: 'snapshot', ...more });
export const change: Step = { do: 'change' };
export const activate = (name: string, more?: More): Step => ({ do: 'activate', name, ...more });
export const fill = (name: string, value: unknown, more?: More): Step => ({ do: 'fill', name, value, ...more });
export const press = (name: string, key: string, more?: More): Step => ({ do: 'press', name, key, ...more });
export const waitFor = (text: string): Step => ({ do: 'wait', text });
