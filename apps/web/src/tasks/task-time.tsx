import { formatSeconds } from '@lemming/base/time.js';
import type { Task } from '@lemming/roadmap/schema.js';
import { Elapsed } from '../ui/time.js';

/** The time that all of a task's attempts took, ticking while one runs. */
export function TaskTime({ task }: { task: Task }) {
  if (task.status === 'in_progress' && task.last_started_at)
    return <Elapsed since={task.last_started_at} plus={task.run_time} />;
  return task.run_time ? formatSeconds(task.run_time) : null;
}
