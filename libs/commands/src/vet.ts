import { discoverHooks } from '@lemming/engine/hooks/discover.js';
import type { Hook } from '@lemming/engine/hooks/hook.js';
import { knownNames } from '@lemming/engine/hooks/names.js';
import type { Config } from '@lemming/roadmap/schema.js';
import { splitCommand } from '@lemming/runners/command-line.js';
import type { Call } from './handler.js';

// What a schema cannot judge, refused when it is typed and not when a run meets it.

function allHooks({ place, project }: Call): Hook[] {
  return discoverHooks({ home: place.home, folder: project.folder, enabled: undefined });
}

export function reviewHookNames(call: Call, typed: readonly string[]): string[] {
  const reviews = allHooks(call).filter(({ stage }) => stage === 'review');
  return knownNames(reviews, typed, 'review hook');
}

/** Looks only at what is new, so that an old fault does not stand in the way of another change. */
export function vetSettings(call: Call, before: Config, after: Config): void {
  const added = (of: (config: Config) => readonly string[] | undefined): string[] =>
    (of(after) ?? []).filter((each) => !of(before)?.includes(each));
  added(({ runner, fallback }) => (runner ? [runner, ...fallback] : fallback)).forEach(splitCommand);
  const hooks = added((config) => config.hooks);
  if (hooks.length > 0) knownNames(allHooks(call), hooks);
}
