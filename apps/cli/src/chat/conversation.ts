import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { connect, type ModelChoice } from '@lemming/agent/connect.js';
import { readConversation, writeConversation } from '@lemming/agent/context/conversation-file.js';
import { summarise } from '@lemming/agent/context/summary.js';
import { listModels } from '@lemming/agent/doctor.part.js';
import type { Message } from '@lemming/agent/model/chat.js';
import type { Operator, Settings } from '@lemming/base/operator.js';
import { Refusal } from '@lemming/base/refusal.js';
import { execTask } from '@lemming/engine/runs/exec.js';
import type { RunEvent, Services } from '@lemming/engine/services.js';
import type { AttemptRecord } from '@lemming/engine/state/attempt-record.js';
import type { SideRun } from '@lemming/engine/state/run-record.js';
import type { Project } from '@lemming/roadmap/project.js';
import type { Verdict } from '@lemming/roadmap/schema.js';
import type { Effort } from '@lemming/runners/local/brief.js';
import { effortFor } from '@lemming/runners/local/intent.js';
import { Meter } from './meter.js';

interface ConversationSetup {
  readonly project: Project;
  readonly operator: Operator;
  /** Called when the first task needs a sandbox. */
  readonly openServices: () => Promise<Services>;
  readonly options?: SideRun['options'];
}

export interface Turn {
  readonly ok: boolean;
  readonly answer: string;
  /** The files that it changed. They are in the user's folder only if `applied`. */
  readonly files: readonly string[];
  readonly applied: boolean;
  readonly verdict?: Verdict;
  readonly problem?: string;
  /** For `lemming --run RUN diff TASK`. */
  readonly run: string;
  readonly task?: string;
}

const NOT_APPLIED = '[The changes of that turn were not applied. The files are as they were before it.]';

/** A conversation with the built-in agent, for `chat` and `mcp`. Each turn is a task: sandboxed, checked, then applied. */
export class Conversation {
  readonly project: Project;
  readonly meter = new Meter();
  operator: Operator;
  effort?: Effort | 'auto';
  model?: string;
  private readonly file: string;
  private opened?: Services;

  constructor(private readonly setup: ConversationSetup) {
    ({ project: this.project, operator: this.operator } = setup);
    ({ effort: this.effort, model: this.model } = setup.options ?? {});
    this.file = join(this.project.sharedDir, 'conversations', `${randomUUID()}.json`);
  }

  get choice(): ModelChoice {
    return { operator: this.operator, folder: this.project.folder, model: this.model };
  }

  get messages(): Message[] {
    return readConversation(this.file);
  }

  async services(observe: (event: RunEvent) => void): Promise<Services> {
    this.opened ??= await this.setup.openServices();
    return { ...this.opened, operator: this.operator, observe };
  }

  /** For this conversation. */
  override(settings: Partial<Settings>): void {
    this.operator = { ...this.operator, settings: { ...this.operator.settings, ...settings } };
  }

  /** Refuses a name that the server does not list. */
  async useModel(name: string): Promise<string> {
    const { models } = await listModels({ ...this.choice, model: name });
    const chosen = models.find((model) => model.chosen && !model.embedding);
    const known = models.filter((model) => !model.embedding).map(({ id }) => id);
    if (!chosen)
      throw new Refusal('not-found', `There is no chat model "${name}". There are: ${known.join(', ')}.`);
    return (this.model = chosen.id);
  }

  async turn(
    prompt: string,
    observe: (event: RunEvent) => void,
    signal: AbortSignal,
    level = this.effort,
  ): Promise<Turn> {
    let last: AttemptRecord | undefined;
    const services = await this.services((event) => {
      if (event.type === 'attempt-ended') last = event.attempt;
      this.meter.see(event);
      observe(event);
    });
    const effort = level === 'auto' ? effortFor(prompt) : level;
    const options = { ...this.setup.options, runner: 'local', model: this.model, effort, uncommitted: true };
    const request = { prompt, options, kind: 'chat', conversationFile: this.file } as const;
    const { ok, message, run, task } = await execTask(this.project, request, services, signal);

    const applied = last?.outcome === 'landed';
    const worked = last?.work !== undefined && last.work !== last.base;
    if (!applied && worked) {
      writeConversation(this.file, [...this.messages, { role: 'user', content: NOT_APPLIED }]);
    }
    const why = applied
      ? `The check still fails. ${task?.waiver ?? ''}`.trim()
      : (task?.question ?? last?.reason ?? run.reason);
    return {
      ok,
      answer: message ?? '',
      files: last?.change?.files.map(({ path }) => path) ?? [],
      applied,
      verdict: task?.verdict,
      problem: ok ? undefined : signal.aborted ? 'Cancelled.' : (why ?? 'The task did not finish.'),
      run: run.id,
      task: worked ? task?.id : undefined,
    };
  }

  /** Replaces the conversation with a summary. Undefined if there is nothing to gain. */
  async compact(hint: string, signal: AbortSignal): Promise<{ before: number; after: number } | undefined> {
    const earlier = this.messages;
    if (earlier.length < 2) return undefined;
    const { model } = await connect(this.choice, signal);
    const summary = [await summarise(model, earlier, hint)];
    const size = (messages: Message[]): number => model.gauge.size({ system: '', tools: [], messages });
    const [before, after] = [size(earlier), size(summary)];
    if (after >= before) return undefined;
    writeConversation(this.file, summary);
    this.meter.shrink(after / before);
    return { before, after };
  }

  async close(): Promise<void> {
    rmSync(this.file, { force: true });
    await this.opened?.executor.close();
  }
}
