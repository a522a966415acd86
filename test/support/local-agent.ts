import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runAgent } from '@lemming/agent/agent.js';
import type { Surroundings } from '@lemming/agent/loop/bench.js';
import type { AgentEvent } from '@lemming/runners/events.js';
import type { Brief, ModelSpec } from '@lemming/runners/local/brief.js';
import { type LocalServerOptions, startLocalServer, type Step } from './local-server.js';
import { scratch } from './scratch.js';

interface Setup extends Partial<Omit<Brief, 'model'>> {
  readonly files?: Record<string, string | Buffer>;
  readonly server?: LocalServerOptions;
  readonly model?: Partial<ModelSpec>;
  readonly around?: Partial<Surroundings>;
}

/** Runs the built-in agent in this process, with its real tools in a scratch folder and a scripted model. */
export async function runScripted(
  steps: readonly Step[],
  { files, server: options = {}, model, around, ...brief }: Setup = {},
) {
  const folder = scratch(files);
  const server = await startLocalServer(steps, options);
  const ollama = options.flavour === 'Ollama';
  const { task = 'Look around.' } = brief;
  const spec: ModelSpec = {
    api: ollama ? 'ollama' : 'openai',
    id: 'small-coder',
    window: options.window ?? 8192,
    nativeTools: true,
    temperature: 0.2,
    ...model,
  };
  const events: AgentEvent[] = [];
  const messages = await runAgent({ effort: 'medium', skills: [], task, model: spec, ...brief }, task, {
    folder,
    model: { url: ollama ? server.root : server.url },
    gateway: { url: server.root },
    earlier: [],
    retryMs: [0, 0],
    signal: new AbortController().signal,
    emit: (event) => events.push(event),
    ...around,
  });
  server.close();
  const all = <Type extends AgentEvent['type']>(type: Type) =>
    events.filter((event): event is Extract<AgentEvent, { type: Type }> => event.type === type);
  return {
    ...server,
    folder,
    messages,
    all,
    done: all('declared')[0]?.done,
    reason: all('declared')[0]?.reason,
    answer: all('final')[0]?.text,
    trouble: all('trouble')[0],
    /** The names of the tools that ran, among them `check` and `compact`. */
    ran: all('tool-call').map(({ name }) => name),
    outputs: all('tool-result').map(({ output }) => output),
    read: (path: string) => readFileSync(join(folder, path), 'utf8'),
  };
}
