import { existsSync } from 'node:fs';
import type { RunView } from '@lemming/engine/state/run-record.js';
import { runView } from '@lemming/engine/state/run-state.js';
import type { Output } from '../catalog.js';
import { projects as contracts } from '../contracts/projects.js';
import { type Call, implement } from '../handler.js';
import { page, searchFor } from '../listed.js';
import { createFolder, runGit, startRepository } from '../projects/create.js';
import { createDemo, DEMO_OPTIONS, unsandboxedDemo } from '../projects/demo.js';
import { readTotals } from '../totals.js';

type Described = Output<'getProject'>;

function stateOf({ running, stopping, last, waits }: RunView): Described['state'] {
  if (!running) return 'idle';
  if (stopping) return 'stopping';
  if (last?.paused) return 'paused';
  return waits.length > 0 && !last?.active.length ? 'waiting' : 'running';
}

async function describe({ place }: Call, name: string): Promise<Described> {
  const project = place.project(name);
  const { counts, spend, problem } = await readTotals(project);
  const loop = runView(project, place.home);
  return {
    name,
    folder: project.folder,
    state: problem ? 'broken' : stateOf(loop),
    problem,
    counts,
    spend,
    loop,
  };
}

export const operation = implement<'projects'>(contracts, {
  async listProjects({ q, ...paging }, call) {
    const shown = page(call.host().projectNames().filter(searchFor(q)), paging);
    const items = [];
    for (const name of shown.items) items.push(await describe(call, name));
    return { ...shown, items };
  },

  async createProject({ name, git_url: url }, call) {
    await createFolder(call.host().folderFor(name), (draft) =>
      url ? runGit(draft, ['clone', '--quiet', '--', url, '.'], call.signal) : startRepository(draft),
    );
    return describe(call, name);
  },

  getProject: (_, call) => describe(call, call.projectName),

  async startDemo(_, call) {
    const host = call.host();
    let name = 'demo';
    for (let copy = 2; existsSync(host.folderFor(name)); copy++) name = `demo-${copy}`;
    await createDemo(host.folderFor(name));
    const operator = await call.place.operator();
    const overrides = (await host.problem()) ? await unsandboxedDemo(operator) : undefined;
    await host.startLoop(call.place.project(name), DEMO_OPTIONS, overrides);
    return { ...(await describe(call, name)), sandbox: (overrides?.operator ?? operator).settings.sandbox };
  },
});
