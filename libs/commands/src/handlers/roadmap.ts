import { setConfig } from '@lemming/roadmap/config.js';
import { configSchema } from '@lemming/roadmap/schema.js';
import { setContext } from '@lemming/roadmap/transitions.js';
import { roadmap as contracts } from '../contracts/roadmap.js';
import { implement } from '../handler.js';
import { assertUnchanged } from '../seen.js';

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

  async editConfig({ seen, ...values }, call) {
    const changed = await call.update((roadmap) => {
      assertUnchanged('the settings', roadmap.config, seen);
      const kept = Object.entries({ ...roadmap.config, ...values }).filter(
        ([, value]) => (value ?? '') !== '',
      );
      return { ...roadmap, config: configSchema.parse(Object.fromEntries(kept)) };
    });
    return changed.config;
  },

  async setConfig({ key, value }, call) {
    return (await call.update((roadmap) => setConfig(roadmap, key, value))).config;
  },
});
