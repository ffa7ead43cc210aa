import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { LIMITS } from '../../actions/limits.ts';
import { StdioTransport } from './stdio.ts';

const PING = { jsonrpc: '2.0', id: 9, method: 'ping', params: { note: 'ü😀' } };

async function feed(chunks) {
  const [input, output] = [new PassThrough(), new PassThrough()];
  const transport = new StdioTransport(input, output);
  const received = [];
  transport.onmessage = (message) => received.push(message);
  await transport.start();
  for (const chunk of chunks) input.emit('data', Buffer.from(chunk));
  input.emit('end');
  const lines = String(output.read() ?? '').split('\n');
  return { received, sent: lines.filter(Boolean).map((line) => JSON.parse(line)) };
}

test('messages arrive whole, byte by byte, with CRLF, blank lines or no last line end', async () => {
  const bytes = Buffer.from(`${JSON.stringify(PING)}\r\n\n${JSON.stringify(PING)}`);
  expect(await feed([...bytes].map((byte) => [byte]))).toEqual({ received: [PING, PING], sent: [] });
});

test('a line that is no message is answered, and the next is read', async () => {
  const { received, sent } = await feed(['{oops\n', 'null\n', '{"id":4}\n', `${JSON.stringify(PING)}\n`]);
  expect(sent.map(({ id, error }) => [id, error.code])).toEqual([
    [null, -32700],
    [null, -32600],
    [4, -32600],
  ]);
  expect(received).toEqual([PING]);
});

test.each([
  ['{"jsonrpc":"2.0","id":"a","method":"tools/call","params":{"x":"', '"}}', 'a'],
  ['{"method":"tools/call","params":{"x":"', '"},"jsonrpc":"2.0","id":7}', 7],
])('a request over the limit is answered with too_large, and the next is read', async (start, end, id) => {
  const filler = Array(LIMITS.messageBytes / 2 ** 20 + 2).fill(Buffer.alloc(2 ** 20, 'A'));
  const { received, sent } = await feed([start, ...filler, end, `\n${JSON.stringify(PING)}\n`]);
  expect(sent).toMatchObject([{ id, result: { isError: true } }]);
  expect(JSON.parse(sent[0].result.content[0].text).error).toBe('too_large');
  expect(received).toEqual([PING]);
});
