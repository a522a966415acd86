import { rmSync } from 'node:fs';
import type { Project } from '@lemming/roadmap/project.js';
import { taskFiles } from '../state/task-files.js';

/** Removes a task's records and logs, so that it starts afresh. Its brief is a person's text, and goes only with `brief`. */
export function forgetTask(project: Project, taskId: string, { brief } = { brief: false }): void {
  const files = taskFiles(project, taskId);
  for (const path of [files.attempts, files.log, ...(brief ? [files.brief] : [])])
    rmSync(path, { recursive: true, force: true });
}
