import { type Resource, ResourceNotFoundError, type Server } from '@modelcontextprotocol/server';
import { PosternError } from '../../actions/errors.ts';
import type { Reply } from '../../actions/reply.ts';
import type { ShareListing } from '../../actions/tools/shares.ts';
import type { Handlers, Remote } from '../../actions/wire/method.ts';
import type { FromAgent, ToAgent } from '../../actions/wire/tables.ts';

const PREFIX = 'postern://shares/';
const LATEST = `${PREFIX}latest`;
const mimeType = 'text/plain';

interface Source {
  remote(): Promise<Remote<FromAgent>>;
  render(reply: Reply): string;
}

/** A listing has no untrusted boundary, so it carries nothing that the page wrote, not even its title. */
function resourceOf({ id, kind, origin, note, at }: ShareListing): Resource {
  return {
    uri: PREFIX + id,
    name: id,
    title: `${kind === 'page' ? 'Page' : 'Selection'} from ${origin}`,
    description: note,
    mimeType,
    annotations: { lastModified: at },
  };
}

/** Serves the pages that the owner sent as MCP resources. Call before `server.connect`. */
export function serveShares(server: Server, era: 'legacy' | 'modern', { remote, render }: Source): Handlers<ToAgent> {
  const subscribed = new Set<string>();
  server.registerCapabilities({ resources: { subscribe: true, listChanged: true } });

  server.setRequestHandler('resources/list', async () => {
    // Clients list as they start, and some drop a server whose listing fails.
    const shares = await remote().then(
      (bridge) => bridge.request('listShares', {}),
      () => [],
    );
    const latest = { uri: LATEST, name: 'latest', title: 'The page that the owner sent last', mimeType };
    return { resources: [latest, ...shares.map(resourceOf)] };
  });
  server.setRequestHandler('resources/templates/list', () => ({ resourceTemplates: [] }));
  server.setRequestHandler('resources/read', async ({ params: { uri } }) => {
    const missing = new ResourceNotFoundError(uri, 'There is no such share. Shares lapse after a day.');
    const name = uri.startsWith(PREFIX) ? uri.slice(PREFIX.length) : '';
    if (!/^(latest|s\d{1,15})$/.test(name)) throw missing;
    try {
      const reply = await (await remote()).request('readShare', uri === LATEST ? {} : { id: name });
      return { contents: [{ uri, mimeType, text: render(reply) }] };
    } catch (error) {
      throw error instanceof PosternError && error.code === 'invalid_request' ? missing : error;
    }
  });
  server.setRequestHandler('resources/subscribe', ({ params }) => {
    subscribed.add(params.uri);
    return {};
  });
  server.setRequestHandler('resources/unsubscribe', ({ params }) => {
    subscribed.delete(params.uri);
    return {};
  });

  return {
    async sharesChanged() {
      await server.sendResourceListChanged();
      // Under `subscriptions/listen` the SDK keeps the subscriptions, and passes on only what was asked for.
      if (era === 'modern' || subscribed.has(LATEST)) await server.sendResourceUpdated({ uri: LATEST });
    },
  };
}
