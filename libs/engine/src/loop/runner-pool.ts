import { setTimeout as sleep } from 'node:timers/promises';
import { isRefusal } from '@lemming/base/refusal.js';
import type { Task } from '@lemming/roadmap/schema.js';
import type { Trouble } from '@lemming/runners/events.js';
import { defaultRunner, resolveRunner } from '@lemming/runners/resolve.js';
import type { Runner } from '@lemming/runners/runner.js';
import { Halt } from '../jobs/halt.js';
import { addWait, currentWaits } from '../state/waits.js';
import type { Run } from './run.js';

const RETRY_MS = 500;

export interface Choice {
  readonly runner: Runner;
  readonly command: string;
  readonly model?: string;
  readonly args: readonly string[];
  /** A script hook: it calls no model, so no cap on calls counts it and its faults pause no runner. */
  readonly script?: boolean;
}

export type Availability =
  | { readonly kind: 'chosen'; readonly choice: Choice }
  /** For a usage limit or a free place; it ends by itself. */
  | { readonly kind: 'waiting' }
  | { readonly kind: 'unavailable'; readonly reason: string };

/** Over all runs of this process, since a server's projects share the operator's accounts. */
const working = new Map<string, number>();

/** Chooses each attempt's runner from the task's own and the fallbacks, around limits and bad credentials. */
export class RunnerPool {
  private readonly resolved = new Map<string, Promise<Runner>>();
  private readonly paused = new Map<string, string>();
  private readonly announced = new Set<number>();
  private fallbackDefault: Promise<string> | undefined;

  constructor(
    private readonly run: Pick<Run, 'project' | 'services' | 'options' | 'roadmap' | 'notice' | 'report'>,
  ) {}

  /** Each failed check of the task moves it one place down the list of fallbacks. */
  async pick(task: Pick<Task, 'runner' | 'model'>, failedChecks = 0): Promise<Availability> {
    const { services } = this.run;
    const { config } = this.run.roadmap.last;
    const waits = currentWaits(services.operator.home);
    const places = [undefined, ...config.fallback];
    let outcome: Availability | undefined;
    for (const fallback of places.slice(Math.min(failedChecks, places.length - 1))) {
      const choice = await this.choiceOf(fallback, task).catch((error: unknown) => {
        if (!isRefusal(error)) throw error;
        return error.message;
      });
      const reason = typeof choice === 'string' ? choice : this.paused.get(choice.command);
      if (typeof choice === 'string' || reason !== undefined) {
        outcome ??= { kind: 'unavailable', reason: reason ?? '' };
        continue;
      }
      const wait = waits.find(({ credential }) => credential === choice.runner.credential.id);
      if (!wait) return this.hasRoom(choice) ? { kind: 'chosen', choice } : { kind: 'waiting' };
      if (!this.announced.has(wait.until)) {
        const text = `${wait.runner} is at its usage limit until ${new Date(wait.until * 1000).toISOString()}. ${wait.reason}`;
        this.announced.add(wait.until);
        this.run.notice(text);
        this.run.report('waiting', text);
      }
      outcome = { kind: 'waiting' };
    }
    return outcome ?? { kind: 'waiting' };
  }

  /** Takes a place under the runner's limit. Call the result to give it back. */
  occupy({ runner }: Choice): () => void {
    const add = (count: number): void =>
      void working.set(runner.name, (working.get(runner.name) ?? 0) + count);
    add(1);
    return () => add(-1);
  }

  pause({ command, script }: Choice, reason: string): void {
    if (!script) this.paused.set(command, reason);
  }

  isPaused(command: string): boolean {
    return this.paused.has(command);
  }

  /** For a call that is not an attempt's first, and so cannot go back to the scheduler to wait. */
  async waitFor(task: Pick<Task, 'runner' | 'model'>, signal: AbortSignal): Promise<Choice> {
    for (;;) {
      const runner = await this.pick(task);
      if (runner.kind === 'chosen') return runner.choice;
      if (runner.kind === 'unavailable') throw new Halt('setup-problem', runner.reason);
      await sleep(RETRY_MS, undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  }

  /** Trouble that would meet every task on this runner is dealt with here, once, and spends no attempt. */
  async takeTrouble(choice: Choice, { kind, message, resets_at }: Trouble): Promise<Halt | undefined> {
    const { name, credential } = choice.runner;
    if (kind === 'limit') {
      await addWait(
        this.run.services.operator.home,
        { credential: credential.id, runner: name, reason: message },
        resets_at,
      );
      return new Halt('limited', message);
    }
    if (kind !== 'auth' && kind !== 'credit') return undefined;
    const remedy = kind === 'credit' ? ' Add credit, then run again.' : '';
    const reason = `${name} is paused: ${message.replace(/\s+/g, ' ').trim()}${remedy}`;
    this.pause(choice, reason);
    return new Halt('setup-problem', reason);
  }

  private async choiceOf(
    fallback: string | undefined,
    task: Pick<Task, 'runner' | 'model'>,
  ): Promise<Choice> {
    const { options, project, services } = this.run;
    const { config } = this.run.roadmap.last;
    const usual = options.runner ?? config.runner;
    const command =
      fallback ??
      task.runner ??
      usual ??
      (await (this.fallbackDefault ??= defaultRunner(services.operator, project)));
    // A model or an argument was meant for the runner that it was set beside.
    const meantFor = (runner: string | undefined): boolean =>
      fallback === undefined && (runner ?? command) === command;
    const model =
      (fallback === undefined ? task.model : undefined) ??
      (meantFor(usual) ? options.model : undefined) ??
      (meantFor(config.runner) ? config.model : undefined);
    const key = JSON.stringify([command, model]);
    const runner =
      this.resolved.get(key) ?? resolveRunner(command, services.operator, { folder: project.folder, model });
    this.resolved.set(key, runner);
    return { runner: await runner, command, model, args: meantFor(usual) ? (options.args ?? []) : [] };
  }

  private hasRoom({ runner }: Choice): boolean {
    const prefix = `${runner.name}=`;
    const limit = this.run.services.operator.settings.runner_limits.find((entry) => entry.startsWith(prefix));
    return limit === undefined || (working.get(runner.name) ?? 0) < Number(limit.slice(prefix.length));
  }
}
