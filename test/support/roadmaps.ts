import { readFileSync } from 'node:fs';
import { locateProject } from '@lemming/roadmap/locate.js';
import { configSchema, type Roadmap, type Task } from '@lemming/roadmap/schema.js';
import { parseRoadmap } from '@lemming/roadmap/store/roadmap-read.part.js';
import { scratch } from './scratch.js';

export function task(id: string, fields: Partial<Task> = {}): Task {
  return { id, description: `Task ${id}`, status: 'pending', attempts: 0, progress: [], ...fields };
}

export function roadmapOf(...tasks: Task[]): Roadmap {
  return { context: '', tasks, config: configSchema.parse({}) };
}

/** A project whose tasks.yml holds `content`, with a home of its own. */
export function projectWith(content: string | Buffer, files: Record<string, string> = {}) {
  const home = scratch();
  const project = locateProject({ cwd: scratch({ 'tasks.yml': content, ...files }), home });
  return {
    ...project,
    home,
    text: () => readFileSync(project.tasksFile, 'utf8'),
    /** What the file says to a reader that has no cache. */
    reread: async () => (await parseRoadmap(project.tasksFile, readFileSync(project.tasksFile))).roadmap,
  };
}
