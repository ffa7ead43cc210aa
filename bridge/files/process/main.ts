// The parser's process: one file in, one line of JSON out.
import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import { Worker } from 'node:worker_threads';
import { PosternError } from '../../../actions/errors.ts';
import { contentOf } from './content.ts';

// Parsers log to standard output, where the answer goes.
console.log = console.info = () => undefined;
const watch = new Worker(new URL('./watch.mjs', import.meta.url));
const [bytes] = await Promise.all([buffer(process.stdin), once(watch, 'message')]);
const answer = await contentOf(bytes, JSON.parse(process.argv[2] ?? '')).then(
  (content) => ({ content }),
  (thrown: unknown) =>
    thrown instanceof PosternError
      ? { error: thrown.code, message: thrown.message }
      : { error: 'invalid_request', message: 'The file is damaged, or is not what its start says it is.' },
);
const output = JSON.stringify(answer);
await watch.terminate();
process.stdout.write(output, () => process.exit());
