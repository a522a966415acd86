import { findRun } from '@lemming/engine/runs/side-runs.js';
import type { RunOptions } from '@lemming/engine/state/run-record.js';
import type { Call } from './handler.js';
import type { Overrides } from './host.js';

/** The roadmap of an `exec` or `auto` run is worked by that run, with the options that it began with. */
export function start(call: Call, options: RunOptions, overrides?: Overrides): Promise<void> {
  const { project, projectName, place } = call;
  if (!project.run) return call.host().startLoop(project, options, overrides);
  return call.host().startRun(place.project(projectName), findRun(project, project.run), overrides);
}
