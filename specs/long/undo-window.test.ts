import { expect, test } from 'vitest';
import '../support/index.ts';
import { startSenderWithStandIns } from '../support/sender.ts';

test('a mail whose "View message" comes only after 30 seconds of Undo is sent, once', async () => {
  const { sender, gmail } = await startSenderWithStandIns();
  gmail.reset({ undoMs: 30_000 });
  await sender.openAlone(gmail.url);
  await sender.agent.must('draft', { to: ['bob@example.test'], subject: 'Rota', body: 'Friday?' });
  const sealed = await sender.submit();
  let [receipt] = await sender.approve(sealed);
  while (receipt?.outcome === 'pending' || receipt?.reason === 'request_open')
    receipt = await sender.agent.must('send', sealed.request);
  expect(receipt).toMatchObject({ outcome: 'sent', evidence: 'notice' });
  expect(await gmail.sent()).toHaveLength(1);
});
