import { runView } from '@lemming/engine/state/run-state.js';
import type { Task } from '@lemming/roadmap/schema.js';
import type { ParsedInput } from '../catalog.js';
import { getRoadmap } from '../contracts/overview.js';
import { implement } from '../handler.js';
import { byRecency, listing } from '../listed.js';
import { FINISHED, totalsOf } from '../totals.js';

function chosen(all: readonly Task[], { tasks, finished }: ParsedInput<'getRoadmap'>): readonly Task[] {
  if (tasks !== 'open') return tasks === 'all' ? all : [];
  const isFinished = (task: Task): boolean => FINISHED.includes(task.status);
  const recent = new Set(byRecency(all.filter(isFinished)).slice(0, finished));
  return all.filter((task) => !isFinished(task) || recent.has(task));
}

export const operation = implement<'overview'>(
  { getRoadmap },
  {
    async getRoadmap(input, call) {
      const roadmap = await call.read();
      return {
        context: roadmap.context,
        tasks: chosen(roadmap.tasks, input).slice(0, input.limit).map(listing(roadmap)),
        config: roadmap.config,
        ...totalsOf(roadmap.tasks),
        loop: runView(call.project, call.place.home),
        folder: call.project.folder,
        tasks_file: call.project.tasksFile,
      };
    },
  },
);
