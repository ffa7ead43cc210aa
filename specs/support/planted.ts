// Looks for a generated page's secrets in all that an agent can get of it.
import { PNG } from 'pngjs';
import { expect } from 'vitest';
import { plantSecrets } from '../sites/planted-secrets.ts';
import type { PageServer, TestAgent } from './index.ts';
import { bodyOf } from './seeing.ts';

export function redPixels(image: Buffer): number {
  const { data } = PNG.sync.read(image);
  let count = 0;
  for (let at = 0; at < data.length; at += 4) if (data[at] > 200 && data[at + 1] < 100 && data[at + 2] < 100) count++;
  return count;
}

/** Letters and digits alone, with addresses unescaped and the words of a snapshot left out, so that pieces join up. */
function squeezed(text: string, escapes: number): string {
  const unescaped = Array.from({ length: escapes }).reduce<string>(
    (sofar) => new URLSearchParams(`=${sofar.replaceAll('&', ' ')}`).get('') ?? '',
    text,
  );
  return unescaped
    .replace(/^\s*e[0-9a-z]+ \w+|"Digit \d+"|value=|\[[a-z, ]*maxlength=\d\]/gm, '')
    .replace(/[^\p{L}\p{N}]/gu, '');
}

export async function expectNoSecretShown(agent: TestAgent, site: PageServer, seed: number): Promise<void> {
  const { html, secrets, plain } = plantSecrets(seed);
  const opened = await agent.must('open', { url: site.page(html) });
  const [read, picture, { tabs }] = [
    await agent.must('read'),
    await agent.must('screenshot'),
    await agent.must('tabs'),
  ];
  const places = [opened, read, picture, ...tabs].map(({ url, title }) =>
    `${url} ${title}`.replace(/[\d.]+:\d+\/page-\d+/g, ''),
  );
  const outputs = [bodyOf(opened), bodyOf(read), ...places];
  // Three digits are in many a longer number.
  const shows = (secret: string) => (output: string) =>
    secret.length === 3
      ? new RegExp(`\\b${secret}\\b`).test(output)
      : [0, 1, 2].some((escapes) => squeezed(output, escapes).includes(squeezed(secret, 0)));
  const found = [];
  for (const secret of secrets.filter(({ length }) => length > 3))
    if (bodyOf(await agent.must('snapshot', { find: secret })) !== '(no match)') found.push(secret);
  expect(
    {
      shown: secrets.flatMap((secret) => outputs.filter(shows(secret)).map((output) => `${secret} in ${output}`)),
      found,
      drawn: redPixels(picture.image as Buffer),
      lost: plain.filter((value) => !opened.text.includes(value)),
    },
    `seed ${seed}: ${html}\n`,
  ).toEqual({ shown: [], found: [], drawn: 0, lost: [] });
  await agent.must('close');
}
