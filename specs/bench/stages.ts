// What is raced on the made pages. A stage gives its samples only after the server's record has confirmed the actions.
import type { Contender, Entry, Target } from './contender.ts';
import { readOutcome, refsOf } from './looking.ts';
import { residentMegabytes, timed } from './measure.ts';
import type { Site } from './site.ts';

export type TaskName =
  'form' | 'lastRow' | 'openMail' | 'searchMail' | 'readIssue' | 'comment' | 'searchPosts' | 'addTag';
export type Metric =
  | `${TaskName}${'Ms' | 'Calls' | 'Bytes'}`
  | `${'whole' | 'default'}${'5k' | '50k'}${'Ms' | 'Bytes'}`
  | `memory${'' | '50k'}`
  | 'clickMs'
  | 'toolListBytes';

export type Taken = Partial<Record<Metric, number>>;
export type Stage = (contender: Contender, site: Site) => Promise<Taken>;

const FIELDS = Array.from({ length: 10 }, (_, index) => index + 1);
const valueFor = (field: number): string => `sample value number ${field % 10}`;
const button = (name: string, selector: string): Target => ({ role: 'button', name, selector });
const archive = (row: number): Target => button(`Archive ${row}`, `[aria-label="Archive ${row}"]`);

export async function measureTask(name: TaskName, { meter }: Contender, task: () => Promise<unknown>): Promise<Taken> {
  const { calls = 0, bytes = 0 } = meter ?? {};
  const [ms] = await timed(task);
  return {
    [`${name}Ms`]: ms,
    [`${name}Calls`]: meter && meter.calls - calls,
    [`${name}Bytes`]: meter && meter.bytes - bytes,
  };
}

export const formTask: Stage = async (contender, site) => {
  const { meter } = contender;
  const visit = site.visit('form');
  const fields = FIELDS.map((field) => ({ role: 'textbox', name: `Field ${field}`, selector: `#f${field}` }));
  const taken = await measureTask('form', contender, async () => {
    const targets = [button('Submit', 'button:not([type])'), ...fields];
    const [ref, ...refs] = await refsOf(contender, await contender.open(visit.url), targets);
    const entries = refs.map((each, index): Entry => [each, valueFor(index + 1)]);
    await readOutcome(contender, await contender.fillThen(entries, { ref }), 'Application received');
  });
  await visit.confirm('submit', ({ fields }) =>
    FIELDS.every((field) => (fields as Record<string, string>)[`f${field}`] === valueFor(field)),
  );
  return { ...taken, toolListBytes: meter?.toolListBytes, memory: meter && residentMegabytes(contender.pids()) };
};

export const click: Stage = async (contender, site) => {
  const visit = site.visit('form');
  await contender.open(visit.url);
  await visit.confirm('load');
  const [ref = ''] = await refsOf(contender, await contender.snapshot(), [button('Ping', '[type=button]')]);
  const started = performance.now();
  await contender.click(ref);
  return { clickMs: (await visit.confirm('click')).at - started };
};

export const lastRowTask: Stage = async (contender, site) => {
  const visit = site.visit('inbox5k');
  const target = archive(500);
  const { name } = target;
  const taken = await measureTask('lastRow', contender, async () => {
    const [ref = ''] = await refsOf(contender, await contender.open(visit.url, name), [target], name);
    await contender.click(ref);
  });
  await visit.confirm('row', (happening) => happening.name === name);
  return taken;
};

export function snapshots(size: '5k' | '50k'): Stage {
  return async (contender, site) => {
    const { meter, bounded } = contender;
    if (!meter) return {};
    const visit = site.visit(`inbox${size}`);
    await contender.open(visit.url);
    await visit.confirm('load');
    const [wholeMs, whole] = await timed(() => contender.snapshot());
    if (!contender.refOf(whole, archive(size === '5k' ? 500 : 5000))) throw new Error('the last row is missing');
    const [defaultMs, text] = bounded ? await timed(bounded) : [wholeMs, whole];
    return {
      [`whole${size}Ms`]: wholeMs,
      [`default${size}Ms`]: defaultMs,
      [`whole${size}Bytes`]: Buffer.byteLength(whole),
      [`default${size}Bytes`]: Buffer.byteLength(text),
      memory50k: size === '50k' ? residentMegabytes(contender.pids()) : undefined,
    };
  };
}
