import * as z from 'zod';
import { ANY_ROLE, type Contracts } from '../contract.js';
import { listOf, nothing, someText } from './fields.js';

const names = () => z.array(someText());

const hookList = () =>
  listOf(
    z.object({
      name: z.string(),
      stage: z.enum(['review', 'roadmap']),
      kind: z.enum(['prompt', 'script']),
      source: z.enum(['project', 'global', 'built-in']),
      path: z.string(),
      enabled: z.boolean(),
      problem: z.string().optional().describe('Why its file cannot be used.'),
    }),
  );

export const hooks = {
  listHooks: {
    summary: 'All hooks, in the order that they run',
    access: 'read',
    roles: ANY_ROLE,
    input: nothing,
    output: hookList,
  },
  setHooks: {
    summary: 'Set exactly which hooks run. Null means all',
    access: 'full',
    input: () => z.strictObject({ names: names().nullable() }),
    output: hookList,
  },
  switchHooks: {
    summary: 'Turn some hooks on or off',
    access: 'full',
    input: () => z.strictObject({ enable: names().default([]), disable: names().default([]) }),
    output: hookList,
  },
  installHooks: {
    summary: 'Link the built-in hooks into the global hooks folder',
    access: 'full',
    input: nothing,
    output: () => listOf(z.object({ path: z.string(), installed: z.boolean() })),
  },
} as const satisfies Contracts<'hooks'>;
