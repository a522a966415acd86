import { lemmingHome } from '@lemming/base/home.js';
import type { Transport } from '@lemming/commands/client.js';
import { dispatch } from '@lemming/commands/dispatch.js';
import type { Place } from '@lemming/commands/host.js';
import { locateProject } from '@lemming/roadmap/locate.js';
import type { Project } from '@lemming/roadmap/project.js';

/** Carries operations out in this process, on the roadmap of the current folder. */
export function openLocal(tasksFile?: string): { project: Project; transport: Transport } {
  const home = lemmingHome();
  const project = locateProject({ cwd: process.cwd(), home, tasksFile });
  const place: Place = {
    home,
    operator: async () => (await import('./operator.part.js')).operatorFrom({}),
    tokens: async () => (await import('./operator.part.js')).openTokens(home),
    project: () => project,
  };
  return { project, transport: (request, { signal }) => dispatch(request, 'full', place, signal) };
}
