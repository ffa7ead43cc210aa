import { median } from './measure.ts';
import type { Metric, TaskName } from './stages.ts';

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

type Row = [Metric, string, Target?];

function task(name: TaskName, label: string, ms: Target, bytes: Target, calls?: Target): Row[] {
  return [
    [`${name}Ms`, `${label}, ms`, ms],
    [`${name}Bytes`, 'bytes', bytes],
    [`${name}Calls`, 'calls', calls],
  ];
}

const ROWS: Row[] = [
  ...task('openMail', 'Roundcube: open a mail', ratioAtMost(0.75), ratioAtMost(0.15)),
  ...task('searchMail', 'Roundcube: search', ratioAtMost(0.75), ratioAtMost(0.4)),
  ...task('readIssue', 'Gitea: read an issue', ratioAtMost(0.8), ratioAtMost(0.4)),
  ...task('comment', 'Gitea: comment', ratioAtMost(0.8), ratioAtMost(0.4)),
  ...task('searchPosts', 'WordPress: search', ratioAtMost(0.8), ratioAtMost(0.4)),
  ...task('addTag', 'WordPress: add a tag', ratioAtMost(0.8), ratioAtMost(0.4)),
  ...task('form', 'Form task', ratioAtMost(0.5), ratioAtMost(1), atMost(2)),
  ...task('lastRow', 'Last-row task', ratioAtMost(0.55), atMost(1500)),
  ['whole5kMs', 'Whole snapshot, 5,000 nodes, ms'],
  ['whole50kMs', 'Whole snapshot, 50,000 nodes, ms'],
  ['whole50kBytes', 'bytes'],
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
  ['toolListBytes', 'Tool list, bytes', atMost(11_000)],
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
  const rows = ROWS.filter(([metric]) => names.some((name) => samples.get(name)?.has(metric))).map(
    ([metric, label, target]) => {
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
      const overFloor = figure(own - middle(FLOOR, metric));
      return [
        label,
        ...names.map((name) => figure(middle(name, metric))),
        overFloor,
        shownRatio,
        target?.words ?? '',
        verdict,
      ];
    },
  );
  return markdownTable(
    ['Median', ...names, 'Over the floor', 'Ratio', 'Target', ''],
    ['---', ...names.map(() => '--:'), '--:', '--:', '---', '---'],
    rows,
  );
}
