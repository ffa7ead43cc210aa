import { median } from './measure.ts';
import type { Metric } from './stages.ts';

/** By contender, then by metric. */
export type Samples = Map<string, Map<Metric, number[]>>;

export const POSTERN = 'Postern';
/** It is no tool, so it is shown but is never the best peer. */
export const FLOOR = 'bare CDP';

interface Standing {
  own: number;
  /** Postern ÷ the best peer. */
  ratio: number;
  of(metric: Metric): number;
}

interface Target {
  words: string;
  isMet(standing: Standing): boolean;
  needsPeers?: boolean;
}

const ratioAtMost = (limit: number): Target => ({
  words: `≤ ${limit}×`,
  isMet: ({ ratio }) => ratio <= limit,
  needsPeers: true,
});
const atMost = (limit: number): Target => ({
  words: `≤ ${limit.toLocaleString('en')}`,
  isMet: ({ own }) => own <= limit,
});

const ROWS: [Metric, string, Target?][] = [
  ['formMs', 'Form task, ms', ratioAtMost(0.6)],
  ['formCalls', 'Form task, calls', atMost(3)],
  ['formBytes', 'Form task, bytes', { words: '< 1×', isMet: ({ ratio }) => ratio < 1, needsPeers: true }],
  ['lastRowMs', 'Last-row task, ms', ratioAtMost(0.5)],
  ['lastRowBytes', 'Last-row task, bytes', ratioAtMost(0.3)],
  ['whole5kMs', 'Whole snapshot, 5,000 nodes, ms', ratioAtMost(0.5)],
  ['whole50kMs', 'Whole snapshot, 50,000 nodes, ms', ratioAtMost(0.5)],
  ['whole50kBytes', 'Whole snapshot, 50,000 nodes, bytes'],
  ['default5kMs', 'Default snapshot, 5,000 nodes, ms'],
  [
    'default50kMs',
    'Default snapshot, 50,000 nodes, ms',
    {
      words: '≤ 0.03×, and ≤ twice the row above',
      isMet: ({ own, ratio, of }) => ratio <= 0.03 && own <= 2 * of('default5kMs'),
      needsPeers: true,
    },
  ],
  ['clickMs', 'Click until the server sees it, ms', ratioAtMost(1)],
  ['toolListBytes', 'Tool list, bytes', atMost(12_000)],
  ['memory', 'Own memory, MB', atMost(140)],
  ['memory50k', 'Own memory after 50,000 nodes, MB', atMost(160)],
];

export function figure(value: number): string {
  return Number.isFinite(value) ? value.toLocaleString('en', { maximumFractionDigits: value < 10 ? 1 : 0 }) : '';
}

export function markdownTable(head: string[], alignment: string[], rows: string[][]): string {
  return [head, alignment, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export function raceTable(samples: Samples): string {
  const names = [...samples.keys()];
  const middle = (name: string, metric: Metric): number => median(samples.get(name)?.get(metric) ?? []);
  const rows = ROWS.map(([metric, label, target]) => {
    const peers = names
      .filter((name) => name !== POSTERN && name !== FLOOR)
      .map((name) => middle(name, metric))
      .filter(Number.isFinite);
    const own = middle(POSTERN, metric);
    const ratio = peers.length > 0 ? own / Math.min(...peers) : Number.NaN;
    const isJudged = target && Number.isFinite(target.needsPeers ? ratio : own);
    const verdict = isJudged
      ? target.isMet({ own, ratio, of: (other) => middle(POSTERN, other) })
        ? 'met'
        : '**missed**'
      : '';
    const shownRatio = Number.isFinite(ratio) ? ratio.toFixed(ratio < 0.1 ? 3 : 2) : '';
    return [label, ...names.map((name) => figure(middle(name, metric))), shownRatio, target?.words ?? '', verdict];
  });
  return markdownTable(
    ['Median', ...names, 'Ratio', 'Target', ''],
    ['---', ...names.map(() => '--:'), '--:', '---', '---'],
    rows,
  );
}
