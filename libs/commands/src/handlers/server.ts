import { readRefusedHosts } from '@lemming/engine/state/refused-hosts.js';
import { RUNNER_NAMES } from '@lemming/runners/resolve.js';
import manifest from '../../../../package.json' with { type: 'json' };
import { server as contracts } from '../contracts/server.js';
import { diagnose } from '../doctor/diagnose.js';
import { type Call, implement } from '../handler.js';

const tokensOf = async (call: Call) => (await call.place.tokens?.()) ?? call.host().tokens;

export const operation = implement<'server'>(contracts, {
  getServer: async (_, call) => ({
    version: manifest.version,
    access: call.caller === 'full' ? 'full' : 'read',
    sandbox: (await call.place.operator()).settings.sandbox,
    delivery: call.host().delivery,
    runners: [...RUNNER_NAMES],
    problem: await call.host().problem(),
  }),

  runDoctor: async ({ project, ...options }, call) =>
    diagnose({
      ...options,
      project: project === undefined ? undefined : call.place.project(project),
      services: await call.host().services(),
      signal: call.signal ?? new AbortController().signal,
    }),

  listWorkers: async (_, call) => ({ items: await call.host().workers() }),

  listTokens: async (_, call) => ({ items: await (await tokensOf(call)).list() }),

  createToken: async ({ name, access }, call) => (await tokensOf(call)).create(name, access),

  async revokeToken({ name }, call) {
    await (await tokensOf(call)).revoke(name);
    return {};
  },

  listRefusedHosts: (_, { place }) => ({ items: readRefusedHosts(place.home) }),
});
