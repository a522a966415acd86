import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { taskFiles } from '@lemming/engine/state/task-files.js';
import { locateProject } from '@lemming/roadmap/locate.js';
import type { Server } from '../server-process.js';

/** The path of a task's raw log, ready to be appended to. */
export function logOf(server: Server, project: string, task: string): string {
  const { log } = taskFiles(locateProject({ cwd: join(server.folder, project), home: server.home }), task);
  mkdirSync(dirname(log), { recursive: true });
  return log;
}

/** About 90 bytes a line, with colour. */
export const outputLines = (from: number, count: number) =>
  Array.from(
    { length: count },
    (_, index) =>
      `\u001b[32mpass\u001b[0m case ${from + index}: the parser names the line of a fault in a nested list\n`,
  ).join('');
