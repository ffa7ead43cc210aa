// Real Roundcube as a site that Postern has never heard of, and its owner teaching it.
import { createServer, request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { until } from '../../cli/browser/until.ts';
import { listen } from './pages.ts';
import type { Setup } from './postern.ts';
import type { Roundcube } from './roundcube.ts';
import { Teacher } from './teacher.ts';

/** A proxy that spells the addresses of Roundcube's scripts another way, so that the built-in profile recognises nothing. */
async function disguise({ url }: Roundcube): Promise<string> {
  const server = createServer((incoming, response) => {
    const { 'accept-encoding': _, ...headers } = incoming.headers;
    const forward = request(
      new URL(incoming.url ?? '/', url),
      { method: incoming.method, headers, agent: false },
      async (answer) => {
        const { 'content-length': _length, 'transfer-encoding': _coding, ...kept } = answer.headers;
        const body = await buffer(answer).catch(() => Buffer.alloc(0));
        const isPage = kept['content-type']?.startsWith('text/html');
        response
          .writeHead(answer.statusCode ?? 502, kept)
          .end(isPage ? String(body).replaceAll('program/js/', 'program/./js/') : body);
      },
    );
    incoming.pipe(forward.on('error', () => response.destroy()));
  });
  return `http://127.0.0.1:${(await listen(server)).port}/`;
}

/** Returns the site's address, and what the owner was shown. One mail to the owner has been delivered by then. */
export async function teachRoundcube(setup: Setup, mail: Roundcube): Promise<{ url: string; shown: string }> {
  const url = await disguise(mail);
  mail.receive('From: bob@example.test\r\nTo: alice@example.test\r\nSubject: Lunch\r\n\r\nAt noon?\r\n');
  await mail.signIn(setup.browser);
  await setup.owner.allow(url, 'Act');
  const teacher = new Teacher(setup, await setup.browser.open(url));
  await teacher.start();
  await teacher.click('#taskmenu a.compose');
  await teacher.click('body.action-compose #compose-subject');
  await teacher.told('Send one short message');
  await teacher.type('#compose_to .recipient-input input', mail.user);
  await teacher.type('#compose-subject', 'A test');
  await teacher.type('#composebody', 'Hello, me');
  await teacher.click('button.send');
  await teacher.told('your own name');
  await teacher.click('.header-title.username');
  await teacher.told('Reply button');
  await teacher.click('#messagelist td.subject a');
  // Roundcube takes no command while it loads the preview.
  await until(
    () => teacher.page.eval('() => frames[0]?.document.body?.innerText.includes("At noon") && !rcmail.busy'),
    'the preview',
  );
  await teacher.click('.toolbar a.reply:not(.disabled)');
  const shown = await teacher.accept();
  await teacher.page.close();
  return { url, shown };
}
