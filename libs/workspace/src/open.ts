import { realpathSync, statSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { Refusal } from '@lemming/base/refusal.js';
import { LeftOut } from './folder/left-out.js';
import { Repository } from './folder/repository.js';
import { chooseTarget } from './folder/target.js';
import { GitWorkspace } from './git-workspace.js';
import { Lander } from './landing/lander.js';
import type { Site } from './site.js';
import { Store } from './store/store.js';
import type { Workspace, WorkspaceOptions } from './workspace.js';

export async function openWorkspace(options: WorkspaceOptions): Promise<Workspace> {
  if (!statSync(options.folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Refusal('not-found', `The project's folder ${options.folder} is gone. Put it back.`);
  }
  const folder = realpathSync(options.folder);
  const sharedDir = resolve(options.sharedDir);
  const [store, repository] = await Promise.all([Store.open(sharedDir), Repository.find(folder)]);
  const root = repository?.root ?? folder;
  const site: Site = {
    root,
    subfolder: relative(root, folder),
    sharedDir,
    repository,
    store,
    leftOut: new LeftOut(root, options, repository?.settingsFiles),
  };
  const lander = new Lander(site);
  try {
    // Half a landing would look like uncommitted changes.
    const { target, notice } = await lander.inTurn(() => chooseTarget(repository, site.leftOut, options));
    return new GitWorkspace(site, lander, target, notice);
  } catch (error) {
    await Promise.all([store.objects.close(), repository?.objects.close()]);
    throw error;
  }
}
