// What is raced. A stage gives its samples only after the server's record has confirmed the actions.
import type { Contender } from './contender.ts';
import { residentMegabytes, timed } from './measure.ts';
import type { Site } from './site.ts';

export type Metric =
  | `form${'Ms' | 'Calls' | 'Bytes'}`
  | `lastRow${'Ms' | 'Bytes'}`
  | `${'whole' | 'default'}${'5k' | '50k'}${'Ms' | 'Bytes'}`
  | `memory${'' | '50k'}`
  | 'clickMs'
  | 'toolListBytes';

export type Stage = (contender: Contender, site: Site) => Promise<Partial<Record<Metric, number>>>;

const FIELDS = Array.from({ length: 10 }, (_, index) => index + 1);
const RECEIVED = 'Application received';
const MOST_LOOKS = 50;
const valueFor = (field: number): string => `sample value number ${field % 10}`;

export const formTask: Stage = async (contender, site) => {
  const { meter, answersWithPage, refOf } = contender;
  const visit = site.visit('form');
  const { calls = 0, bytes = 0 } = meter ?? {};
  const [formMs] = await timed(async () => {
    const opened = await contender.open(visit.url);
    const page = answersWithPage ? opened : await contender.snapshot();
    await contender.fill(FIELDS.map((field) => [refOf(page, 'textbox', `Field ${field}`), valueFor(field)]));
    const changed = await contender.click(refOf(page, 'button', 'Submit'));
    if (answersWithPage && changed.includes(RECEIVED)) return;
    for (let look = 0; look < MOST_LOOKS; look++) if ((await contender.snapshot()).includes(RECEIVED)) return;
    throw new Error('the result never appeared');
  });
  await visit.confirm('submit', ({ fields }) =>
    FIELDS.every((field) => (fields as Record<string, string>)[`f${field}`] === valueFor(field)),
  );
  if (!meter) return { formMs };
  const { toolListBytes } = meter;
  return {
    formMs,
    formCalls: meter.calls - calls,
    formBytes: meter.bytes - bytes,
    toolListBytes,
    memory: residentMegabytes(contender.pids()),
  };
};

export const click: Stage = async (contender, site) => {
  const visit = site.visit('form');
  await contender.open(visit.url);
  await visit.confirm('load');
  const ref = contender.refOf(await contender.snapshot(), 'button', 'Ping');
  const started = performance.now();
  await contender.click(ref);
  return { clickMs: (await visit.confirm('click')).at - started };
};

export const lastRowTask: Stage = async (contender, site) => {
  const { meter } = contender;
  const visit = site.visit('inbox5k');
  const name = 'Archive 500';
  const bytes = meter?.bytes ?? 0;
  const [lastRowMs] = await timed(async () => {
    await contender.open(visit.url);
    await contender.click(contender.refOf(await (contender.find?.(name) ?? contender.snapshot()), 'button', name));
  });
  await visit.confirm('row', (happening) => happening.name === name);
  return { lastRowMs, lastRowBytes: meter && meter.bytes - bytes };
};

export function snapshots(size: '5k' | '50k'): Stage {
  return async (contender, site) => {
    const { meter, bounded } = contender;
    const visit = site.visit(`inbox${size}`);
    await contender.open(visit.url);
    await visit.confirm('load');
    const [wholeMs, whole] = await timed(() => contender.snapshot());
    contender.refOf(whole, 'button', `Archive ${size === '5k' ? 500 : 5000}`);
    const [defaultMs, text] = bounded ? await timed(bounded) : [wholeMs, whole];
    return {
      [`whole${size}Ms`]: wholeMs,
      [`default${size}Ms`]: defaultMs,
      [`whole${size}Bytes`]: meter && Buffer.byteLength(whole),
      [`default${size}Bytes`]: meter && Buffer.byteLength(text),
      memory50k: meter && size === '50k' ? residentMegabytes(contender.pids()) : undefined,
    };
  };
}
