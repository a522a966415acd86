import type { Operator } from '@lemming/base/operator.js';
import type { Project } from '@lemming/roadmap/project.js';
import type { Task } from '@lemming/roadmap/schema.js';
import { defaultRunner, resolveRunner } from '@lemming/runners/resolve.js';
import { inheritance } from '../attempt/begin.js';
import { briefAgent } from '../attempt/briefing.js';
import { profileOf } from '../runs/profile.js';
import { findRun } from '../runs/side-runs.js';
import { readAttempts } from '../state/task-files.js';

/** The prompt that the task's next attempt would get, were it to start now. */
export async function previewPrompt(project: Project, operator: Operator, task: Task): Promise<string> {
  const roadmap = await project.store.read();
  const command = task.runner ?? roadmap.config.runner;
  // The prompt can be read before any runner is set up.
  const runner = await (command ? Promise.resolve(command) : defaultRunner(operator, project))
    .then((chosen) => resolveRunner(chosen, operator, project))
    .catch(() => undefined);
  const { prompt } = await briefAgent({
    project,
    operator,
    roadmap,
    task,
    source: project,
    saved: { open_jobs: [], conflicts: [], ...inheritance(readAttempts(project, task.id).at(-1)) },
    lean: runner?.builtIn,
    profile: project.run === undefined ? {} : profileOf(findRun(project, project.run)),
  });
  return prompt;
}
