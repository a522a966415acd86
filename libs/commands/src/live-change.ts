import type { Roadmap } from '@lemming/roadmap/schema.js';
import type { RoadmapChange } from './live.js';

/** The roadmap after a live change. Tasks that did not change keep their objects. */
export function applyChange(previous: Roadmap | undefined, change: RoadmapChange): Roadmap {
  const before = change.reset ? undefined : previous;
  const config = change.config ?? before?.config;
  if (!config) throw new Error('The first change of a roadmap must be a reset.');
  const old = before?.tasks ?? [];
  const byId = new Map([...old, ...change.tasks].map((task) => [task.id, task]));
  const ids = old.map((task) => task.id);
  const { at = 0, remove = 0, insert = [] } = change.order ?? {};
  return {
    context: change.context ?? before?.context ?? '',
    config,
    tasks: [...ids.slice(0, at), ...insert, ...ids.slice(at + remove)].flatMap((id) => byId.get(id) ?? []),
  };
}
