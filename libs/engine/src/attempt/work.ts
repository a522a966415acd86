import { recallSection } from '@lemming/agent/memory/solutions.js';
import type { AgentEvent } from '@lemming/runners/events.js';
import { detectCommands } from '../checks/detect.js';
import type { Ending } from '../jobs/halt.js';
import { clip } from '../jobs/journal.js';
import { runAgent } from '../jobs/run-agent.js';
import { newJobIds } from '../jobs/run-job.js';
import type { Choice } from '../loop/runner-pool.js';
import { taskPrompt } from '../prompts/task-prompt.js';
import type { Attempt } from './attempt.js';
import { confidenceForm, confidenceSection, passGate } from './confidence.js';
import { seal } from './seal.js';
import { situationSections, startPoint } from './start-point.js';

const KEPT_COMMANDS = 20;

/** The agent's step. It gives no ending if the agent asks for completion and its change may go on to be checked. */
export async function work(attempt: Attempt, choice: Choice): Promise<Ending | undefined> {
  const { run, record, task } = attempt;
  const { project, workspace, profile, services } = run;
  attempt.signal.throwIfAborted();
  const commit = await startPoint(attempt);
  const [commands, recalled] = await Promise.all([
    detectCommands(workspace && commit ? { workspace, commit } : project, attempt.config),
    recallSection({ project, operator: services.operator, query: task.description }),
  ]);
  if (commands.check && workspace) services.executor.warm(project.key, 'check');
  attempt.recalled = recalled.ids;
  const form = profile.confidence && !record.confidence ? confidenceForm(attempt) : undefined;
  const sections = [
    profile.section,
    recalled.section,
    ...situationSections(attempt),
    form && confidenceSection(task),
    form?.instructions,
  ];
  const prompt = taskPrompt({
    home: services.operator.home,
    project,
    roadmap: run.roadmap.last,
    task,
    check: commands.check,
    sections: sections.filter((section) => section !== undefined),
  });
  attempt.journal.prompt(prompt);

  const ids = newJobIds();
  const resumes = record.open_jobs;
  let started = false;
  attempt.save({ open_jobs: [...resumes, ids.id] });
  const end = await runAgent(attempt, {
    role: 'task',
    title: `Attempt ${record.number}`,
    choice,
    prompt,
    commit,
    ids,
    form,
    ...commands,
    resumes: resumes.length > 0 ? resumes : undefined,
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
    onEvent: (event) => collectCommand(attempt, event),
  });

  const request =
    end.request ?? (attempt.completedByPerson.aborted ? ({ kind: 'complete' } as const) : undefined);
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

function collectCommand({ commands }: Attempt, event: AgentEvent): void {
  if (event.type !== 'tool-call' || !/bash|shell|command|exec/i.test(event.name)) return;
  if (commands.push(clip(event.input, 300)) > KEPT_COMMANDS) commands.shift();
}
