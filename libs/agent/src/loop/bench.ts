import { randomBytes } from 'node:crypto';
import { now } from '@lemming/base/time.js';
import type { AgentEvent } from '@lemming/runners/events.js';
import type { Brief } from '@lemming/runners/local/brief.js';
import { clip } from '../clip.js';
import { History } from '../context/history.js';
import { firstLook, systemPrompt, taskText } from '../context/opening.js';
import { type ChatRequest, type Endpoint, type Message, ModelFault, type ToolCall } from '../model/chat.js';
import { Model, type ModelOptions } from '../model/model.js';
import type { Reply } from '../model/reply.js';
import { runShell } from '../tools/shell.js';
import { readArguments, runTool, type Tool, type ToolContext, type ToolResult } from '../tools/tool.js';
import { toolbox } from '../tools/toolbox.js';
import { allowance } from './effort.js';
import { Tree } from './tree.js';
import { Verifier } from './verifier.js';

const READ_ONLY = /^(read_file|grep|glob|list_dir|web_\w+|load_skill)$/;
const MOST_CALLS = 12;

export interface Surroundings extends Pick<ModelOptions, 'signal' | 'retryMs' | 'silenceMs'> {
  readonly folder: string;
  readonly model: Endpoint;
  readonly gateway: Endpoint;
  /** The conversation before this prompt. */
  readonly earlier: readonly Message[];
  readonly leastCheckSeconds?: number;
  readonly emit: (event: AgentEvent) => void;
}

/** What the loop works with: the model, the tools, the history and the files, with events for all that happens. */
export class Bench {
  readonly folder: string;
  readonly history: History;
  readonly tree: Tree;
  readonly verifier: Verifier;
  private readonly model: Model;
  private readonly tools: Tool[];
  private readonly system: string;
  private maxTokens: number;
  private checkSeconds?: number;
  /** The newest event was a reply's text, which the next reply's must not run into. */
  private midLine = false;

  constructor(
    private readonly brief: Brief,
    prompt: string,
    private readonly around: Surroundings,
  ) {
    this.model = new Model(around.model, brief.model, {
      ...around,
      onUsage: (usage, context) => around.emit({ type: 'usage', usage, context }),
    });
    this.folder = around.folder;
    this.tools = toolbox(brief, around.gateway);
    this.system = systemPrompt(brief, this.model.gauge);
    this.maxTokens = allowance(brief).maxTokens;
    this.history = new History(around.earlier, {
      role: 'user',
      content: taskText(brief, prompt, this.model.gauge),
    });
    this.tree = new Tree(around.folder);
    this.verifier = new Verifier(brief, this.tree, (command) =>
      this.shown(newId(), 'check', command, () => this.check(command)),
    );
  }

  /** Tells the model what it would otherwise spend its first steps on. */
  async open(): Promise<void> {
    await this.tree.look();
    const failure = await this.verifier.baseline();
    const { task } = this.brief;
    if (task && this.around.earlier.length === 0) {
      this.history.tell(await firstLook(this.tree.files, task, this.context(0.15)));
    }
    if (failure) this.history.tell(failure);
  }

  /** The model's next reply. It makes room first, and again if the server finds that there was too little. */
  async ask(changes: Partial<Pick<ChatRequest, 'tools' | 'schema'>> = {}): Promise<Reply> {
    const { model, history, system, tools, maxTokens } = this;
    const { think } = allowance(this.brief);
    const request = (): ChatRequest => ({
      system,
      messages: history.messages,
      tools,
      maxTokens,
      think,
      ...changes,
    });
    for (let faults = 0; ; faults++) {
      if (history.isFull(model, request())) {
        await this.shown(
          newId(),
          'compact',
          `${model.size(request())} of ${model.gauge.window} tokens`,
          async () => {
            await history.compact(model, request(), this.verifier.facts);
            return { output: `Now ${model.size(request())} tokens.`, failed: false };
          },
        );
      }
      let gap = this.midLine ? '\n\n' : '';
      try {
        const reply = await model.chat(request(), (text) => {
          if (changes.schema) return;
          this.around.emit({ type: 'text', text: gap + text, partial: true });
          gap = '';
          this.midLine = true;
        });
        if (reply.end === 'cut')
          this.maxTokens = Math.min(maxTokens * 2, allowance(this.brief).maxTokens * 4);
        return reply;
      } catch (error) {
        if (!(error instanceof ModelFault) || faults === 3) throw error;
        if (error.kind === 'bad-call' && faults > 0) model.dropNativeTools();
        else if (error.kind === 'bad-call')
          history.tell('Your last tool call could not be parsed. Send one simple, well-formed call.');
        else if (error.kind !== 'overflow') throw error;
      }
    }
  }

  /** The model's answer to one request that is no part of the conversation. */
  async askAside(content: string): Promise<string> {
    const { maxTokens, think } = allowance(this.brief);
    const messages = [{ role: 'user', content }] as const;
    const system = 'You are an expert programmer.';
    return (await this.model.chat({ system, messages, tools: [], maxTokens, think })).text;
  }

  /** Runs a reply's calls in order and records them. `remark` may add a few words to each result. */
  async act(reply: Reply, remark: (call: ToolCall, result: ToolResult) => string | undefined): Promise<void> {
    const calls: ToolCall[] = [];
    const results: Message[] = [];
    for (const given of reply.calls.slice(0, MOST_CALLS)) {
      const { call, result } = await this.run(given);
      const content = [result.output, remark(call, result)].filter(Boolean).join('\n\n');
      calls.push(call);
      results.push({ role: 'tool', id: call.id, name: call.name, content });
    }
    this.history.add({ role: 'assistant', content: reply.text, calls }, ...results);
    if (reply.calls.length > MOST_CALLS) this.history.tell(`Only your first ${MOST_CALLS} calls were run.`);
  }

  /** Runs one call, and leaves the history as it is. */
  async run(given: Omit<ToolCall, 'id'>): Promise<{ call: ToolCall; result: ToolResult }> {
    const args = readArguments(given.args);
    // Servers parse the calls in a history, and refuse all of it for one that is not JSON.
    const call = {
      id: newId(),
      name: given.name.toLowerCase() || 'unnamed',
      args: JSON.stringify(args ?? {}),
    };
    const input = typeof args?.command === 'string' ? args.command : call.args;
    const result = await this.shown(call.id, call.name, input, () =>
      runTool(this.tools, given, this.context(0.22)),
    );
    if (!READ_ONLY.test(call.name)) await this.tree.look();
    this.verifier.sawTool(args?.command, result);
    return { call, result };
  }

  /** Records a reply whose calls, if it had any, are not run. */
  record({ text, end }: Reply): void {
    this.history.add({
      role: 'assistant',
      content: (end === 'stop' ? text : clip(text, 300)) || '(no reply)',
      calls: [],
    });
  }

  /** A model can write an endless loop. The limit grows with each run, so a slow suite still gets to finish. */
  private async check(command: string): Promise<ToolResult> {
    const started = now();
    const seconds = this.checkSeconds;
    const { code, output } = await runShell(command, this.context(0.15), seconds);
    const least = seconds ?? this.around.leastCheckSeconds ?? 120;
    this.checkSeconds = Math.max(least, Math.ceil((now() - started) * 10));
    const late = code === undefined && `${output}\nStopped after ${seconds} s. Look for an endless loop.`;
    return { output: late || output || `Exit code ${code}.`, failed: code !== 0 };
  }

  private context(shareOfWindow: number): ToolContext {
    const { folder, signal } = this.around;
    return { folder, signal, limit: Math.min(this.model.gauge.characters(shareOfWindow), 24_000) };
  }

  private async shown(
    id: string,
    name: string,
    input: string,
    work: () => Promise<ToolResult>,
  ): Promise<ToolResult> {
    this.midLine = false;
    this.around.emit({ type: 'tool-call', id, name, input });
    const result = await work();
    this.around.emit({ type: 'tool-result', id, ...result });
    return result;
  }
}

/** Nine letters and digits, which is the one form that Mistral's templates accept. */
function newId(): string {
  return randomBytes(5).toString('hex').slice(0, 9);
}
