import { beforeAll, describe, expect, test } from 'vitest';
import { type StandIns, startStandIns } from '../sites/stand-ins.ts';
import { defer, refIn, type Setup, startPaired } from '../support/index.ts';
import { exportProfile, importProfile, removeProfile } from '../support/owner.ts';
import { approveAndWait } from '../support/sender.ts';
import { checkSite } from '../support/site-check.ts';

let setup: Setup;
let standIns: StandIns;

beforeAll(async () => {
  standIns = await startStandIns();
  defer(standIns.stop);
  setup = await startPaired(standIns.launch);
  await setup.owner.set('Allow sending', true);
});

describe('a built-in', () => {
  async function openGmail(options) {
    const { gmail } = standIns;
    for (const { tab } of (await setup.agent.must('tabs')).tabs) await setup.agent.must('close', { tab });
    gmail.reset({ readyDrafts: true, ...options });
    return setup.agent.must('open', { url: gmail.url });
  }

  test('can be mended by a replacement, which cannot unmark what sends', async () => {
    const { agent } = setup;
    const page = await openGmail({ without: '.aoO' });
    expect((await agent.call('seal')).error).toBe('profile_mismatch');
    const gmail = JSON.parse(await exportProfile(setup, 'Gmail'));
    await importProfile(
      setup,
      JSON.stringify({ ...gmail, name: 'Mended', composer: { ...gmail.composer, send: '.T-I.v7' } }),
    );
    expect((await approveAndWait(setup, await agent.must('seal', { tab: page.tab }))).outcome).toBe('sent');

    const loose = {
      ...gmail,
      name: 'Loose',
      open: { new: { click: ['.x-dock [role=dialog]:last-child .aoO'] } },
      composer: { ...gmail.composer, root: '#none', send: '#none', body: { editor: '#none' } },
      controls: { browsing: ['*'], housekeeping: [], sending: [], search: ['*'] },
    };
    expect(await importProfile(setup, JSON.stringify(loose))).toContain('It frees whole kinds of control');
    await openGmail();
    const { text } = await agent.must('snapshot', { max_bytes: 200_000 });
    const send = /(e\w+) button "Send[ "](?!feedback)/.exec(text)[1];
    expect((await agent.call('activate', { ref: send })).error).toBe('send_requires_seal');
    expect((await agent.call('press', { ref: refIn(text, 'Message Body'), key: 'Enter' })).error).toBe(
      'send_requires_seal',
    );
    expect((await agent.call('draft', { as: 'new', body: 'x' })).error).toBe('profile_mismatch');
    expect(await standIns.gmail.sent()).toEqual([]);

    await removeProfile(setup, 'Loose');
    expect(await checkSite(setup, 'mail.google.com')).toMatchObject({
      verdict: 'fits',
      profile: { source: 'built-in' },
    });
  });
});
