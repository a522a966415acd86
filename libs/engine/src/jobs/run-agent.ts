import { Refusal } from '@lemming/base/refusal.js';
import type { Job, JobResult, Setup } from '@lemming/queue/job.js';
import type { AgentEvent, Trouble } from '@lemming/runners/events.js';
import type { Choice } from '../loop/runner-pool.js';
import type { AttemptAccess } from '../services.js';
import { accountOf } from '../state/account.js';
import type { AttemptRequest } from '../state/attempt-record.js';
import { agentFeed } from './agent-feed.js';
import { type Ending, Halt } from './halt.js';
import { clip } from './journal.js';
import type { ResultForm } from './result-form.js';
import { elapsed, type JobPlan, newJobIds, runJob, throwIfHalted } from './run-job.js';
import type { Stage } from './stage.js';
import { Tail } from './tail.js';
import { type Overdue, Watchdog } from './watchdog.js';

export interface AgentCall extends Pick<JobPlan, 'commit' | 'resumes' | 'onSave' | 'last'> {
  readonly role: AttemptAccess['role'];
  readonly title: string;
  readonly choice: Choice;
  readonly prompt: string;
  readonly env?: Readonly<Record<string, string>>;
  readonly setup?: Setup;
  /** The task's own words, for its own agent only. */
  readonly task?: string;
  readonly check?: string;
  readonly conversationFile?: string;
  readonly form?: Pick<ResultForm<unknown>, 'jsonSchema' | 'submit' | 'close'>;
  readonly ids?: Pick<Job, 'id' | 'token'>;
  /** Aborts when a person has said how the task ends. */
  readonly reported?: AbortSignal;
  readonly onStarted?: (worker: string) => void;
  readonly onEvent?: (event: AgentEvent) => void;
  /** The job's checkout holds nothing that was not saved. */
  readonly onSaved?: () => void;
}

export interface AgentEnd {
  readonly request?: AttemptRequest;
  readonly message?: string;
  /** What went wrong, if anything did. An agent that had already reported may be forgiven it. */
  readonly failure?: Ending;
  /** Its changes could not be stored, which nothing forgives. */
  readonly unsaved: boolean;
}

/** Runs an agent, or a script that stands where one would. Throws a `Halt` for all that is no fault of the agent. */
export async function runAgent(stage: Stage, call: AgentCall): Promise<AgentEnd> {
  const { run, journal } = stage;
  const { runner, command, model, args } = call.choice;
  const { config } = run.roadmap.last;
  const ids = call.ids ?? newJobIds();
  run.countCall(call.choice);
  const plan = await runner.plan(
    {
      command,
      model,
      args,
      prompt: call.prompt,
      effort: run.options.effort ?? config.effort,
      yolo: run.options.yolo ?? true,
      defaults: run.options.defaults ?? true,
      token: ids.token,
      timeLimitSeconds: config.time_limit * 60,
      maxCost: stage.costLeft(),
      resultSchema: call.form?.jsonSchema,
      task: call.task,
      check: config.checks === 'gate' ? call.check : undefined,
      conversationFile: call.conversationFile,
      project: run.project,
      operator: run.services.operator,
    },
    stage.signal,
  );

  const watchdog = new Watchdog(config, runner.reportsTools);
  const stopper = new AbortController();
  const lastWords = new Tail(600);
  let account = accountOf(undefined);
  let request: AttemptRequest | undefined;
  let message: string | undefined;
  let trouble: Trouble | undefined;
  let unfinished: Ending | undefined;
  const reported = (): void => watchdog.reported(elapsed());
  const ask = (wanted: AttemptRequest): void => {
    request = wanted;
    reported();
  };
  const feed = agentFeed(plan.reader, (event) => {
    journal.event(event);
    watchdog.event(event, elapsed());
    call.onEvent?.(event);
    if (event.type === 'usage') {
      const before = account;
      account = accountOf(event.usage);
      stage.spend(account, before);
    } else if (event.type === 'final') {
      message = clip(event.text, 100_000);
      call.form?.close(event);
    } else if (event.type === 'declared' && !request) {
      if (event.done) ask({ kind: 'complete' });
      else unfinished = { outcome: 'no-result', reason: event.reason ?? 'The agent did not finish.' };
    } else if (event.type === 'trouble') {
      trouble ??= event;
      stopper.abort();
    }
  });
  const access: AttemptAccess = {
    project: run.project,
    role: call.role,
    taskId: stage.taskId,
    roadmap: () => run.roadmap.readOrLast(),
    update: (change, options) => stage.update(change, options),
    note: (text) => stage.note(text),
    request: ask,
    submit(result) {
      if (!call.form)
        throw new Refusal('invalid', 'No structured result is asked of this agent. Use `lemming progress`.');
      call.form.submit(result);
    },
  };

  let files: Readonly<Record<string, string>> = {};
  try {
    call.reported?.addEventListener('abort', reported);
    const shown = (word: string): string =>
      word === call.prompt ? '<prompt>' : clip(word.replaceAll(/[\0\s]+/g, ' '), 200);
    journal.step(call.title, plan.launch.argv.map(shown).join(' '));
    const variables = {
      ...(stage.taskId !== undefined && { LEMMING_PARENT_TASK_ID: stage.taskId }),
      LEMMING_PARENT_TASKS_FILE: run.project.tasksFile,
      ...call.env,
    };
    const { result, overdue } = await runJob(stage, {
      ...ids,
      pool: 'agent',
      commit: call.commit,
      resumes: call.resumes,
      last: call.last,
      setup: call.setup && { ...call.setup, required: false },
      launch: { ...plan.launch, env: { ...plan.launch.env, ...variables } },
      gateway: plan.gateway,
      secrets: plan.secrets,
      watchdog,
      stop: stopper.signal,
      onSave: call.onSave,
      onOutput(stream, chunk) {
        if (stream === 'stderr') lastWords.push(chunk);
        feed.output(stream, chunk);
      },
      onNotice(notice) {
        if (notice.kind === 'started') call.onStarted?.(notice.worker);
        if (notice.kind === 'renewed') plan.renew?.(notice.login);
        feed.notice(notice);
      },
      api: (apiRequest) => run.services.serve(access, apiRequest),
    });
    files = result.files ?? {};
    if (result.kind === 'exited' || result.kind === 'stopped') call.onSaved?.();
    await feed.end(result.kind === 'exited' ? result.code : undefined);
    if (result.kind === 'cannot-start') run.runners.pause(call.choice, result.message);
    // Finished work is worth more than the cap that its last tokens reached, so it goes on to be saved as offered.
    if (!(request && result.kind === 'exited')) throwIfHalted(stage, result);
    const halt = trouble && (await run.runners.takeTrouble(call.choice, trouble));
    if (halt && !request) throw halt;
    const fault = failureOf(result, overdue, trouble, lastWords.bytes().toString().trim());
    const failure = trouble || result.kind !== 'exited' ? (fault ?? unfinished) : (unfinished ?? fault);
    if (!request && stage.costLeft() === 0)
      throw new Halt('over-budget', "Used up its share of the run's cost cap.");
    return { request, message, failure, unsaved: result.kind === 'unsaved' };
  } finally {
    call.reported?.removeEventListener('abort', reported);
    await plan.finish(files);
  }
}

function failureOf(
  result: JobResult,
  overdue: Overdue | undefined,
  trouble: Trouble | undefined,
  lastWords: string,
): Ending | undefined {
  const noResult = (reason: string): Ending => ({ outcome: 'no-result', reason });
  if (result.kind === 'unsaved') return noResult(`The work could not be saved: ${result.message}`);
  if (trouble?.kind === 'permission') return { outcome: 'blocked', reason: trouble.message };
  if (trouble?.kind === 'provider')
    return { outcome: 'provider-trouble', reason: `Provider trouble: ${trouble.message}` };
  if (trouble) return noResult(trouble.message);
  if (overdue && overdue.kind !== 'lingered') return { outcome: overdue.kind, reason: overdue.reason };
  if (result.kind !== 'exited') return undefined;
  if (result.outOfMemory)
    return noResult('Killed for running out of memory. The operator can raise `memory_mb`.');
  return result.code === 0
    ? undefined
    : noResult(`Exited with code ${result.code}.${lastWords && `\n${lastWords}`}`);
}
