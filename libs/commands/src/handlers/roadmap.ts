import { setConfig } from '@lemming/roadmap/config.js';
import { type Config, configSchema, type Roadmap } from '@lemming/roadmap/schema.js';
import { setContext } from '@lemming/roadmap/transitions.js';
import { roadmap as contracts } from '../contracts/roadmap.js';
import { type Call, implement } from '../handler.js';
import { assertUnchanged } from '../seen.js';

async function changeConfig(call: Call, change: (roadmap: Roadmap) => Roadmap): Promise<Config> {
  const { vetSettings } = await import('../seldom.part.js');
  const changed = await call.update((roadmap) => {
    const next = change(roadmap);
    vetSettings(call, roadmap.config, next.config);
    return next;
  });
  return changed.config;
}

export const operation = implement<'roadmap'>(contracts, {
  getContext: async (_, call) => ({ context: (await call.read()).context }),

  async setContext({ context, seen }, call) {
    const changed = await call.update((roadmap) => {
      assertUnchanged('the roadmap', roadmap, { context: seen });
      return setContext(roadmap, context);
    });
    return { context: changed.context };
  },

  getConfig: async (_, call) => (await call.read()).config,

  editConfig({ seen, ...values }, call) {
    return changeConfig(call, (roadmap) => {
      assertUnchanged('the settings', roadmap.config, seen);
      const kept = Object.entries({ ...roadmap.config, ...values }).filter(
        ([, value]) => (value ?? '') !== '',
      );
      return { ...roadmap, config: configSchema.parse(Object.fromEntries(kept)) };
    });
  },

  setConfig({ key, value }, call) {
    return changeConfig(call, (roadmap) => setConfig(roadmap, key, value));
  },
});
