// What needs git, a sandbox or a runner is bundled apart, so that `status` and `progress` never read it.
export const groups = {
  review: () => import('./handlers/review.js'),
  loop: () => import('./handlers/loop.js'),
  runs: () => import('./handlers/runs.js'),
  hooks: () => import('./handlers/hooks.js'),
  memory: () => import('./handlers/memory.js'),
  files: () => import('./handlers/files.js'),
  projects: () => import('./handlers/projects.js'),
  server: () => import('./handlers/server.js'),
};

export { reviewHookNames, vetSettings } from './vet.js';
export { sideRoadmap } from './side-roadmap.js';
export { start } from './start.js';
