import { findRun } from '@lemming/engine/runs/side-runs.js';
import { runProject } from '@lemming/roadmap/locate.js';
import type { Project } from '@lemming/roadmap/project.js';

export function sideRoadmap(project: Project, idOrPrefix: string): Project {
  return runProject(project, findRun(project, idOrPrefix).id);
}
