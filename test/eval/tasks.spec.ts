import { spawnSync } from 'node:child_process';
import { scratch } from '../support/scratch.js';
import { REPORTED } from './reported-tasks.js';
import { type EvalTask, testScript } from './task.js';
import { TUNING } from './tuning-tasks.js';

function passes(task: EvalTask, files: EvalTask['files'], cases: EvalTask['shown']): boolean {
  const { status } = spawnSync(process.execPath, ['-e', testScript(task, cases)], { cwd: scratch(files) });
  return status === 0;
}

it.each([...TUNING, ...REPORTED])('$name fails its check at the start, and can be solved', (task) => {
  expect(passes(task, task.files, task.shown)).toBe(false);
  expect(passes(task, { ...task.files, ...task.solution }, [...task.shown, ...task.hidden])).toBe(true);
});
