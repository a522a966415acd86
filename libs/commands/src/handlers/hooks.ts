import { discoverHooks } from '@lemming/engine/hooks/discover.js';
import { hookName } from '@lemming/engine/hooks/hook-files.js';
import type { Hook } from '@lemming/engine/hooks/hook.js';
import { installHooks } from '@lemming/engine/hooks/install.js';
import { knownNames } from '@lemming/engine/hooks/names.js';
import type { Roadmap } from '@lemming/roadmap/schema.js';
import { hooks as contracts } from '../contracts/hooks.js';
import { type Call, implement } from '../handler.js';

function hooksOf({ place, project }: Call, { config }: Roadmap): Hook[] {
  return discoverHooks({ home: place.home, folder: project.folder, enabled: config.hooks });
}

const listOf = (hooks: readonly Hook[]) => ({ items: hooks.map(({ text: _text, ...hook }) => hook) });

async function choose(
  call: Call,
  pick: (hooks: readonly Hook[], roadmap: Roadmap) => readonly string[] | undefined,
) {
  const changed = await call.update((roadmap) => {
    const names = pick(hooksOf(call, roadmap), roadmap);
    const { hooks: _, ...config } = roadmap.config;
    return { ...roadmap, config: names ? { ...config, hooks: [...new Set(names)] } : config };
  });
  return listOf(hooksOf(call, changed));
}

export const operation = implement<'hooks'>(contracts, {
  listHooks: async (_, call) => listOf(hooksOf(call, await call.read())),

  setHooks: ({ names }, call) => choose(call, (hooks) => (names ? knownNames(hooks, names) : undefined)),

  switchHooks: ({ enable, disable }, call) =>
    choose(call, (hooks, { config }) => {
      const before =
        config.hooks?.map(hookName) ?? hooks.filter((hook) => hook.enabled).map(({ name }) => name);
      const off = disable.map(hookName);
      // A listed hook whose file is gone can still be taken off the list.
      knownNames(
        hooks,
        off.filter((name) => !before.includes(name)),
      );
      const after = new Set([...before, ...knownNames(hooks, enable)].filter((name) => !off.includes(name)));
      // With no list, hooks that are added later run too. That is kept unless something changes.
      return after.size === before.length && before.every((name) => after.has(name))
        ? config.hooks
        : [...after];
    }),

  installHooks: (_, { place }) => ({ items: installHooks(place.home) }),
});
