import type { AgentEvent } from '@lemming/runners/events.js';
import type { Ending } from '../jobs/halt.js';
import { clip } from '../jobs/journal.js';
import { runAgent } from '../jobs/run-agent.js';
import { newJobIds } from '../jobs/run-job.js';
import type { Choice } from '../loop/runner-pool.js';
import type { Attempt } from './attempt.js';
import { briefAgent } from './briefing.js';
import { markTestsInPlace } from './check.js';
import { confidenceForm, passGate } from './confidence.js';
import { seal } from './seal.js';
import { startPoint } from './start-point.js';

const KEPT_COMMANDS = 20;

/** The agent's step. It gives no ending if the agent asks for completion and its change may go on to be checked. */
export async function work(attempt: Attempt, choice: Choice): Promise<Ending | undefined> {
  const { run, record, task } = attempt;
  const { project, workspace, profile, services } = run;
  attempt.signal.throwIfAborted();
  const commit = await startPoint(attempt);
  const form = profile.confidence && !record.confidence ? confidenceForm(task) : undefined;
  const { prompt, commands, recalled } = await briefAgent({
    project,
    operator: services.operator,
    roadmap: run.roadmap.last,
    task,
    source: workspace && commit ? { workspace, commit } : project,
    saved: record,
    lean: choice.runner.builtIn,
    profile: { ...profile, confidence: form !== undefined },
  });
  if (commands.check && workspace) services.executor.warm(project.key, 'check');
  attempt.recalled = recalled;
  attempt.journal.prompt(prompt);

  await markTestsInPlace(attempt);
  const ids = newJobIds();
  const resumes = record.open_jobs;
  let started = false;
  attempt.save({ open_jobs: [...resumes, ids.id] });
  const end = await runAgent(attempt, {
    role: 'task',
    title: `Attempt ${record.number}`,
    task: task.description,
    choice,
    prompt,
    commit,
    ids,
    form,
    ...commands,
    resumes: resumes.length > 0 ? resumes : undefined,
    last: isLast(attempt),
    conversationFile: profile.conversationFile,
    reported: attempt.completedByPerson,
    onStarted(worker) {
      started = true;
      Object.assign(record, { worker, open_jobs: [ids.id] });
      // From here on, an older checkout must not be taken for the newest work.
      if (resumes.length > 0) attempt.save();
    },
    onSave: (saved) => attempt.save({ work: saved, moved: true }),
    onSaved: () => (record.open_jobs = started ? [] : resumes),
    onEvent: (event) => collectForMemory(attempt, event),
  });

  const request =
    end.request ??
    (attempt.completedByPerson.aborted
      ? ({ kind: 'complete', waiver: attempt.current.waiver } as const)
      : undefined);
  Object.assign(record, { request, message: end.message });
  if (end.unsaved || !request) {
    const said = end.message ? ` Its last words: ${clip(end.message, 500)}` : '';
    return (
      end.failure ?? {
        outcome: 'no-result',
        reason: `No result: the agent ended without \`lemming complete\` or \`lemming fail\`.${said}`,
      }
    );
  }
  if (request.kind === 'fail') return { outcome: 'gave-up', reason: request.reason ?? 'The agent gave up.' };
  if (request.kind === 'ask') return { outcome: 'blocked', reason: `Asks: ${request.question}` };

  const sealed = await seal(attempt, record.work);
  if (sealed && 'outcome' in sealed) return sealed;
  record.change = sealed;
  const blocked = form && (await passGate(attempt, choice, form));
  if (blocked) return blocked;
  attempt.save({ offered: true, conflicts: [], step: 'check' });
  return undefined;
}

function isLast(attempt: Attempt): boolean {
  const { services, roadmap } = attempt.run;
  return (
    services.endsWithRun === true &&
    !roadmap.last.tasks.some(({ status }) => status === 'pending') &&
    attempt.hooks('review').length + attempt.hooks('roadmap').length === 0
  );
}

function collectForMemory(attempt: Attempt, event: AgentEvent): void {
  const { commands } = attempt;
  if (event.type === 'tool-result' && event.failed) attempt.lastError = event.output.slice(-4000);
  if (event.type !== 'tool-call' || !/bash|shell|command|exec/i.test(event.name)) return;
  if (commands.push(clip(event.input, 300)) > KEPT_COMMANDS) commands.shift();
}
