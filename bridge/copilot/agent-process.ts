import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import * as acp from '@agentclientprotocol/sdk';
import { messageOf } from '../../actions/errors.ts';
import { LIMITS } from '../../actions/limits.ts';
import { VERSION } from '../../actions/version.ts';
import { statePaths } from '../state-folder.ts';
import type { AgentCommand } from './agent-command.ts';
import type { Binding } from './binding.ts';
import { markAgent } from './lineage.ts';
import { signalTree, spawnTree } from './process-tree.ts';

const AUTH_REQUIRED = -32000;
const STDERR_KEPT = 1000;
/** Its pipes close a moment before Node learns how a process ended. */
const EXIT_REPORT_MS = 500;

interface AgentOptions {
  command: AgentCommand;
  stateFolder: string;
  /** What its Postern MCP server must show. */
  binding: Binding;
  onUpdate(update: acp.SessionUpdate): void;
  onPermission(request: acp.RequestPermissionRequest, signal: AbortSignal): Promise<acp.RequestPermissionOutcome>;
}

/** The owner's agent, as a child process that speaks the Agent Client Protocol, with one session. */
export class AgentProcess {
  readonly command: AgentCommand;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #connection: acp.ClientConnection;
  readonly #setting: acp.NewSessionRequest;
  /** How it ended, as the rest of a sentence. */
  readonly #fate: Promise<string>;
  #stderr = '';
  #sessionId = '';
  #ending?: Promise<void>;
  #unmark?: () => void;
  readonly #mark: (pid: number) => () => void;

  constructor({ command, stateFolder, binding, onUpdate, onPermission }: AgentOptions) {
    const { token } = binding;
    const { workspace } = statePaths(stateFolder);
    mkdirSync(workspace, { recursive: true, mode: 0o700 });
    // The build puts every chunk beside the command.
    const args = [fileURLToPath(new URL('main.js', import.meta.url)), 'mcp'];
    const env = [
      { name: 'POSTERN_HOME', value: stateFolder },
      { name: 'POSTERN_BINDING', value: token },
    ];
    // Some agents drop a server that has the name of one in their own configuration.
    const name = `postern-${binding.agent}`;
    this.#setting = { cwd: workspace, mcpServers: [{ name, command: process.execPath, args, env }] };
    this.command = command;

    const [program, ...words] = command.command;
    const child = spawnTree(program, words, {
      cwd: existsSync(command.cwd) ? command.cwd : workspace,
      // Should the agent also have Postern among its own MCP servers, that one is bound too: by this, or by its lineage.
      env: { ...process.env, PATH: command.path, POSTERN_BINDING: token },
    });
    this.#child = child;
    this.#mark = (pid) => markAgent(stateFolder, pid, token);
    this.#fate = new Promise((resolve) => {
      child.on('error', (error) => resolve(`could not be started (${error.message})`));
      child.once('exit', (code, signal) => resolve(signal ? `was ended by ${signal}` : `exited with code ${code}`));
    });
    child.stdin.on('error', () => {});
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-STDERR_KEPT);
    });

    // There is no handler for files or terminals, so the SDK answers those with "method not found".
    this.#connection = acp
      .client({ name: 'postern' })
      .onNotification('session/update', ({ params }) => {
        if (params.sessionId === this.#sessionId) onUpdate(params.update);
      })
      .onRequest('session/request_permission', async ({ params, signal }) => ({
        outcome: await onPermission(params, signal),
      }))
      .connect(acp.ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout) as ReadableStream));
    void Promise.race([this.#fate, this.#connection.closed]).then(() => this.end());
  }

  get isAlive(): boolean {
    return this.#ending === undefined;
  }

  /** Takes up the `earlier` session where the agent can. Returns the ID of the session that it has now. */
  async start(earlier: string | undefined): Promise<string> {
    const late = new Error('The agent did not answer in time. Check that its command starts it in ACP mode.');
    const timer = setTimeout(() => this.#connection.close(late), LIMITS.copilotStartMs);
    try {
      // An agent that cannot be marked is not started.
      if (this.#child.pid !== undefined) this.#unmark = this.#mark(this.#child.pid);
      this.#sessionId = await this.#open(earlier);
      return this.#sessionId;
    } catch (error) {
      const explained = error === late ? late : await this.#explain(error);
      void this.end();
      throw explained;
    } finally {
      clearTimeout(timer);
    }
  }

  async prompt(text: string): Promise<acp.StopReason> {
    const params: acp.PromptRequest = { sessionId: this.#sessionId, prompt: [{ type: 'text', text }] };
    try {
      return (await this.#connection.agent.request(acp.methods.agent.session.prompt, params)).stopReason;
    } catch (error) {
      throw await this.#explain(error);
    }
  }

  cancel(): void {
    this.#connection.agent.notify('session/cancel', { sessionId: this.#sessionId }).catch(() => {});
  }

  end(): Promise<void> {
    this.#ending ??= (async () => {
      this.#connection.close();
      signalTree(this.#child, 'SIGTERM');
      await Promise.race([this.#fate, sleep(LIMITS.copilotStopMs, undefined, { ref: false })]);
      signalTree(this.#child, 'SIGKILL');
      this.#unmark?.();
    })();
    return this.#ending;
  }

  async #open(sessionId: string | undefined): Promise<string> {
    const { agent } = this.#connection;
    const { protocolVersion, agentCapabilities: can } = await agent.request('initialize', {
      protocolVersion: acp.PROTOCOL_VERSION,
      clientInfo: { name: 'postern', title: 'Postern', version: VERSION },
      clientCapabilities: { fs: { readTextFile: false, writeTextFile: false }, terminal: false },
    });
    if (protocolVersion !== acp.PROTOCOL_VERSION) {
      throw new Error(`It speaks ACP version ${protocolVersion}, and Postern speaks ${acp.PROTOCOL_VERSION}.`);
    }
    const method = can?.sessionCapabilities?.resume ? 'session/resume' : can?.loadSession && 'session/load';
    if (sessionId && method) {
      const taken = await agent.request(method, { sessionId, ...this.#setting }).then(
        () => true,
        () => false,
      );
      if (taken) return sessionId;
    }
    return (await agent.request(acp.methods.agent.session.new, this.#setting)).sessionId;
  }

  async #explain(error: unknown): Promise<Error> {
    if (error instanceof acp.RequestError && error.code === AUTH_REQUIRED) {
      return new Error(`The agent needs you to sign in. Run it once in a terminal. It said: ${error.message}`);
    }
    if (!this.#connection.signal.aborted) return new Error(`The agent failed: ${messageOf(error)}`);
    const fate = await Promise.race([this.#fate, sleep(EXIT_REPORT_MS, 'stopped answering')]);
    return new Error(`The agent ${fate}.\n${stripVTControlCharacters(this.#stderr)}`.trim());
  }
}
