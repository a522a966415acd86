import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { anthropic } from './model-server/anthropic.js';
import { chatCompletions } from './model-server/chat-completions.js';
import type { Answer, Conversation, Dialect } from './model-server/dialect.js';
import { gemini } from './model-server/gemini.js';
import { responses } from './model-server/responses.js';

export interface ModelRequest extends Conversation {
  readonly api: Dialect['name'];
  /** How many tool results the conversation holds: 0 for an agent's first request. */
  readonly turn: number;
  readonly headers: IncomingHttpHeaders;
}

export type Step =
  /** Calls whichever shell tool the CLI offers. */
  | { run: string }
  | { say: string }
  | { tool: string; input: object }
  | { fail: number; message?: string; headers?: Record<string, string>; error?: object };

export type Script = (request: ModelRequest) => Step | Promise<Step>;

/** A script that runs the commands that `plan` gives for the prompt, one a turn, and then says that it is done. */
export function commands(plan: (prompt: string) => string[]): Script {
  return ({ prompt, turn }) => {
    const run = plan(prompt)[turn];
    return run === undefined ? { say: 'All done.' } : { run };
  };
}

const DIALECTS = [anthropic, responses, chatCompletions, gemini];
const SHELL_TOOLS = ['Bash', 'bash', 'run_shell_command', 'exec_command', 'exec'];

/**
 * A model provider that follows a script, in the protocols of all the agent CLIs. It takes only its own made-up
 * `key`. `env` points a Lemming at it. To serve containers, give `host` an address that they can reach.
 */
export async function startModelServer(
  script: Script,
  { host = '127.0.0.1', key = 'made-up-model-key-5d41402a' } = {},
) {
  const requests: ModelRequest[] = [];

  async function serve(request: IncomingMessage, response: ServerResponse) {
    const { headers, url = '' } = request;
    const dialect = DIALECTS.find(({ path }) => path.test(url));
    if (!dialect || request.method !== 'POST') return fail(response, { fail: 404 });
    const body = await json(request);
    const shown =
      headers['x-api-key'] ?? headers['x-goog-api-key'] ?? headers.authorization?.replace('Bearer ', '');
    if (shown !== key) return fail(response, { fail: 401, message: 'Incorrect API key provided.' });
    const conversation = dialect.read(body, url);
    const asked = { ...conversation, api: dialect.name, turn: conversation.results.length, headers };
    requests.push(asked);
    const step = await script(asked);
    if ('fail' in step) return fail(response, step);
    const { whole, events } = dialect.write(answerOf(step, asked), `${requests.length}`, asked.model);
    if (!asked.stream)
      return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(whole));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of events) {
      if (typeof event === 'string') response.write(`data: ${event}\n\n`);
      else
        response.write(
          `${'type' in event ? `event: ${String(event.type)}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
        );
    }
    return response.end();
  }

  const server = createServer((request, response) => {
    serve(request, response).catch((error) =>
      fail(response, { fail: 400, message: `The script threw: ${error}` }),
    );
  });
  await once(server.listen(0, host), 'listening');
  const { port } = server.address() as AddressInfo;
  const url = `http://${host}:${port}`;
  return {
    url,
    port,
    key,
    requests,
    env: {
      ANTHROPIC_API_KEY: key,
      ANTHROPIC_BASE_URL: url,
      OPENAI_API_KEY: key,
      OPENAI_BASE_URL: `${url}/v1`,
      GEMINI_API_KEY: key,
      GOOGLE_GEMINI_BASE_URL: url,
    },
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

export type ModelServer = Awaited<ReturnType<typeof startModelServer>>;

function answerOf(step: Exclude<Step, { fail: number }>, { tools }: Conversation): Answer {
  if ('say' in step) return { text: step.say };
  if ('tool' in step) return step;
  const tool = SHELL_TOOLS.find((name) => tools.includes(name));
  if (!tool) throw new Error(`no shell tool among: ${tools.join(', ')}`);
  if (!tool.startsWith('exec')) return { tool, input: { command: step.run, description: 'A scripted step' } };
  const input = { cmd: step.run, yield_time_ms: 30_000 };
  if (tool === 'exec_command') return { tool, input };
  // codex's newer models get only a tool that runs JavaScript.
  const code = `// @exec: {"yield_time_ms": 60000}\ntext((await tools.exec_command(${JSON.stringify(input)})).output);`;
  return { tool, input: code };
}

function fail(response: ServerResponse, step: Extract<Step, { fail: number }>) {
  const error = {
    type: 'api_error',
    message: step.message ?? `Scripted status ${step.fail}.`,
    ...step.error,
  };
  response.writeHead(step.fail, { 'content-type': 'application/json', ...step.headers });
  return response.end(JSON.stringify({ type: 'error', error }));
}
