#!/usr/bin/env node
// Mails a file from your own webmail, once, after you approve it in Postern.
//
//   node examples/send-file.mjs https://mail.google.com someone@example.com report.pdf
//
// Run it again with the same file and recipient, and it reports the first send and makes no second one.
// To send that file again on purpose, add any word as a fourth argument.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { fileURLToPath } from 'node:url';

const POSTERN = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const [mailbox, recipient, path, round = ''] = process.argv.slice(2);
if (!path) {
  console.error('Usage: send-file.mjs MAILBOX_URL RECIPIENT FILE [ROUND]');
  process.exit(2);
}

/** Runs `postern …` and gives its first line, which is JSON. Exits if the command fails. */
function postern(...args) {
  const options = { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] };
  const { status, stdout } = spawnSync(process.execPath, [POSTERN, ...args], options);
  const [line] = stdout.split('\n', 1);
  if (status === 0) return JSON.parse(line);
  console.error(line);
  process.exit(1);
}

const call = (tool, args) => postern('call', '--agent', 'send-file', tool, JSON.stringify(args));

// The agent names a staged file by its hash, and never sees a path.
const { name, sha256 } = postern('artifact', 'add', '--json', path);
// The key stands for "this file to this person", so it is the same on every run.
const idempotency_key = createHash('sha256').update([mailbox, recipient, sha256, round].join('\n')).digest('hex');

let [receipt] = call('receipts', { idempotency_key }).receipts;
let tab;
if (!receipt) {
  ({ tab } = call('open', { url: mailbox }));
  call('draft', { tab, to: [recipient], subject: name, body: `${name} is attached.`, attachments: [{ sha256 }] });
  const { snapshot_id, digest } = call('seal', { tab });
  receipt = call('send', { idempotency_key, snapshot_id, digest, wait_ms: 0 });
}

if (receipt.outcome === 'pending') console.log('Press "Approve and send" in Postern.');
// The same call again only reads the outcome.
while (receipt.outcome === 'pending') {
  receipt = call('send', { idempotency_key, snapshot_id: receipt.snapshot_id, digest: receipt.digest });
}
if (tab && receipt.outcome === 'sent') call('close', { tab });

console.log(receipt.reason ? `${receipt.outcome}: ${receipt.reason}` : receipt.outcome);
process.exitCode = receipt.outcome === 'sent' ? 0 : 1;
