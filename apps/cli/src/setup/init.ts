import { existsSync, renameSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { readText, writeDurably } from '@lemming/base/files.js';
import { lemmingHome } from '@lemming/base/home.js';
import { Refusal } from '@lemming/base/refusal.js';
import { runView } from '@lemming/engine/state/run-state.js';
import { locateProject } from '@lemming/roadmap/locate.js';
import type { Project } from '@lemming/roadmap/project.js';

const STARTER = `# The roadmap. Edit it by hand or with \`lemming add\`, also while it runs.
tasks:
`;

/** A roadmap that was kept in LEMMING_HOME comes along with its logs, since the new file would hide it. */
export function initRoadmap(current: Project, tasksFile = 'tasks.yml'): string {
  const file = resolve(tasksFile);
  const home = lemmingHome();
  if (existsSync(file)) return `${file} is already there.`;
  if (runView(current, home).running) {
    throw new Refusal('conflict', "This project's loop is running. Run `lemming stop` first.");
  }
  const earlier = readText(current.tasksFile);
  writeDurably(file, earlier ?? STARTER);
  if (earlier !== undefined) rmSync(current.tasksFile);
  const { stateDir } = locateProject({ cwd: process.cwd(), home, tasksFile });
  if (existsSync(current.stateDir) && !existsSync(stateDir)) renameSync(current.stateDir, stateDir);
  return earlier === undefined ? `Created ${file}.` : `Moved the roadmap to ${file}.`;
}
