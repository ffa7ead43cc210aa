// A scripted model behind the HTTP APIs of Anthropic, OpenAI and Google. It sees only what a client passes on to it.

import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { listen } from '../support/pages.ts';

// biome-ignore lint/suspicious/noExplicitAny: each API's own JSON, of which the model reads a few keys.
type Json = any;

interface ToolCall {
  tool: string;
  args: object;
  /** Which server's, where Codex has several. */
  namespace?: string;
}

interface Tool {
  name: string;
  namespace?: string;
}

/** The next call, given the text of each result so far. Undefined ends the turn. */
export type Script = (results: string[]) => ToolCall | undefined;

/** How one API names tools, hands back their results, and streams an answer. */
interface Api {
  tools(request: Json): Tool[];
  results(request: Json): string[];
  events(call: (Tool & { id: string; args: object }) | undefined): Json[];
}

const textOf = (content: Json): string =>
  typeof content === 'string' ? content : content.map((part: Json) => part.text ?? '').join('');

const ANTHROPIC: Api = {
  tools: ({ tools = [] }) => tools,
  results: ({ messages }) =>
    messages
      .flatMap(({ content }: Json) => content)
      .filter(({ type }: Json) => type === 'tool_result')
      .map(({ content }: Json) => textOf(content)),
  events(call) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const [content_block, delta] = call
      ? [
          { type: 'tool_use', id: call.id, name: call.name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(call.args) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text: 'Done.' },
        ];
    const message = {
      id: `msg_${call?.id}`,
      type: 'message',
      role: 'assistant',
      model: 'scripted',
      content: [],
      usage,
    };
    return [
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
  },
};

const OPENAI: Api = {
  tools: ({ tools = [] }) =>
    tools.flatMap((tool: Json) => tool.tools?.map(({ name }: Json) => ({ name, namespace: tool.name })) ?? tool),
  results: ({ input }) =>
    input.filter(({ type }: Json) => type === 'function_call_output').map(({ output }: Json) => textOf(output)),
  events(call) {
    const item = call
      ? {
          type: 'function_call',
          call_id: call.id,
          name: call.name,
          namespace: call.namespace,
          arguments: JSON.stringify(call.args),
        }
      : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] };
    const response = { id: `resp_${call?.id}` };
    return [
      { type: 'response.created', response },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response },
    ];
  },
};

const GOOGLE: Api = {
  tools: ({ tools = [] }) => tools.flatMap(({ functionDeclarations = [] }: Json) => functionDeclarations),
  results: ({ contents }) =>
    contents
      .flatMap(({ parts }: Json) => parts)
      .flatMap(({ functionResponse }: Json) => functionResponse?.response ?? [])
      .map(({ output, error }: Json) => output ?? error),
  events(call) {
    // Gemini CLI's system prompt orders its model to set this.
    const part = call
      ? { functionCall: { name: call.name, args: { ...call.args, wait_for_previous: true } } }
      : { text: 'Done.' };
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
  },
};

const APIS: [RegExp, Api][] = [
  [/\/messages(\?|$)/, ANTHROPIC],
  [/\/responses$/, OPENAI],
  [/:streamGenerateContent/, GOOGLE],
];

export class ScriptedModel {
  url = '';
  script: Script = () => undefined;
  /** Of the latest request that offered Postern's tools: those, and each result as the model got it. */
  seen: { tools: Tool[]; results: string[] } = { tools: [], results: [] };

  static async start(): Promise<ScriptedModel> {
    const model = new ScriptedModel();
    const server = createServer(async (request, response) => {
      const [, api] = APIS.find(([path]) => path.test(request.url ?? '')) ?? [];
      if (!api || request.method !== 'POST') return void response.writeHead(404).end();
      const events = model.#answer(api, await json(request));
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      for (const event of events)
        response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
      response.end();
    });
    model.url = `http://127.0.0.1:${(await listen(server)).port}`;
    return model;
  }

  #answer(api: Api, request: Json): Json[] {
    const tools = api.tools(request).filter(({ name, namespace }) => /postern/.test(namespace ?? name));
    // Clients also ask for titles and the like, with no tools.
    if (tools.length === 0) return api.events(undefined);
    const results = api.results(request);
    this.seen = { tools, results };
    const call = this.script(results);
    const tool = tools.find(
      ({ name, namespace }) => name.split('_').at(-1) === call?.tool && (call?.namespace ?? namespace) === namespace,
    );
    return api.events(
      call && tool && { id: `call_${results.length}`, name: tool.name, namespace: tool.namespace, args: call.args },
    );
  }
}
