import { randomBytes } from 'node:crypto';
import { Refusal } from '@lemming/base/refusal.js';
import { now } from '@lemming/base/time.js';
import { runProject } from '@lemming/roadmap/locate.js';
import type { Project } from '@lemming/roadmap/project.js';
import type { Config, Roadmap } from '@lemming/roadmap/schema.js';
import { type SideRun, sideRunSchema } from '../state/run-record.js';
import { saveRun } from './side-runs.js';

/** A few words of the prompt, so that people know the run and its branch again. */
export function newRunId(prompt: string): string {
  if (!prompt.trim()) throw new Refusal('invalid', 'The prompt is empty. Say what should be done.');
  const words = prompt
    .slice(0, 200)
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? ['run'];
  return `${words.slice(0, 4).join('-').slice(0, 30).replace(/-$/, '')}-${randomBytes(3).toString('hex')}`;
}

/** Makes a run with a roadmap of its own, which starts with the project's context and settings but no hooks. */
export async function createRun(
  project: Project,
  fields: Pick<SideRun, 'id' | 'kind' | 'prompt' | 'phase' | 'options'> & Partial<SideRun>,
  fill: (roadmap: Roadmap) => Roadmap,
): Promise<SideRun> {
  const run = sideRunSchema.parse({ version: 1, created_at: now(), ...fields });
  const { context, config: usual } = await project.store.read();
  const { hooks = [], check = usual.check, time_limit = usual.time_limit } = run.options;
  const all = hooks.includes('all') || hooks.includes('*');
  const config: Config = { ...usual, check, time_limit, hooks: all ? undefined : hooks };
  await runProject(project, run.id).store.update(() => fill({ context, config, tasks: [] }));
  return saveRun(project, run);
}
