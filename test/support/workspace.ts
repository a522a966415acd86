import { join } from 'node:path';
import { afterAll } from '@jest/globals';
import { openCheckout } from '@lemming/workspace/checkout.js';
import { openWorkspace } from '@lemming/workspace/open.js';
import type { Checkout, Workspace, WorkspaceOptions } from '@lemming/workspace/workspace.js';
import { scratch, writeFiles } from './scratch.js';

export type Edit = Record<string, string | Buffer> | ((folder: string) => unknown);

const opened: Workspace[] = [];

afterAll(() => Promise.all(opened.map((workspace) => workspace.close())));

export async function fill(workspace: Workspace, checkout: Checkout, commit: string) {
  await checkout.fill(commit, await workspace.bundle(commit, await checkout.have()));
}

/** A workspace on `folder` with one checkout, driven as the engine and a sandbox drive them. */
export async function bench(folder: string, options: Partial<WorkspaceOptions> = {}) {
  const sharedDir = options.sharedDir ?? scratch();
  const workspace = await openWorkspace({
    folder,
    tasksFile: join(folder, 'tasks.yml'),
    ...options,
    sharedDir,
  });
  opened.push(workspace);
  const box = scratch();
  const checkout = openCheckout(box);
  let count = 0;

  async function attempt(edit: Edit, rules: { protect?: string[]; secrets?: string[] } = {}) {
    const base = await workspace.snapshot();
    await fill(workspace, checkout, base);
    if (typeof edit === 'function') await edit(box);
    else writeFiles(box, edit);
    let work = base;
    await checkout.save(async (commit, bundle) => {
      await workspace.receive(`job-${++count}`, commit, bundle);
      work = commit;
    });
    return workspace.seal(base, work, { protect: [], secrets: [], ...rules });
  }

  async function task(edit: Edit) {
    const change = await attempt(edit);
    return {
      change,
      landing: await workspace.land(change, { key: change.commit, message: `Task ${count}` }),
    };
  }

  return { workspace, sharedDir, box, checkout, attempt, task };
}
