import { discoverHooks } from '@lemming/engine/hooks/discover.js';
import { knownNames } from '@lemming/engine/hooks/names.js';
import type { Call } from './handler.js';

export function reviewHookNames({ place, project }: Call, typed: readonly string[]): string[] {
  const all = discoverHooks({ home: place.home, folder: project.folder, enabled: undefined });
  const reviews = all.filter(({ stage }) => stage === 'review');
  return knownNames(reviews, typed, 'review hook');
}
