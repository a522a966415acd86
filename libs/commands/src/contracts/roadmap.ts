import * as z from 'zod';
import { runViewSchema } from '@lemming/engine/state/run-record.js';
import { configSchema } from '@lemming/roadmap/schema.js';
import { ANY_ROLE, type Contracts } from '../contract.js';
import { nothing, seenText } from './fields.js';
import { getRoadmap } from './overview.js';
import { listedTask, spend, statusCounts } from './task-fields.js';

type Settings = typeof configSchema.shape;
type Bare<Field> = Field extends z.ZodDefault<infer Inner> ? Inner : Field;

/** Without their defaults, so that a key that is left out stays as it is. */
function someSettings() {
  const fields = Object.entries(configSchema.shape).map(([key, field]) => [key, z.nullish(field.unwrap())]);
  return z.strictObject(
    Object.fromEntries(fields) as { [K in keyof Settings]: z.ZodOptional<z.ZodNullable<Bare<Settings[K]>>> },
  );
}

const context = () => z.object({ context: z.string() });

export const roadmap = {
  getRoadmap: {
    ...getRoadmap,
    output: () =>
      z.object({
        context: z.string(),
        tasks: z.array(listedTask()),
        config: configSchema,
        counts: statusCounts(),
        verdicts: z.object({ verified: z.int(), waived: z.int(), unchecked: z.int() }),
        spend: spend(),
        loop: runViewSchema,
        folder: z.string(),
        tasks_file: z.string(),
      }),
  },
  getContext: {
    summary: 'The instructions that every task is given',
    access: 'read',
    roles: ANY_ROLE,
    input: nothing,
    output: context,
  },
  setContext: {
    summary: 'Replace the context',
    access: 'full',
    input: () => z.strictObject({ context: z.string(), seen: seenText() }),
    output: context,
  },
  getConfig: {
    summary: "The roadmap's settings, with defaults filled in",
    access: 'read',
    roles: ANY_ROLE,
    input: nothing,
    output: () => configSchema,
  },
  editConfig: {
    summary: 'Change settings. Null puts back the default',
    access: 'full',
    input: () =>
      someSettings().extend({
        seen: someSettings()
          .optional()
          .describe(
            'The values that the editor last saw, null for none. If one differs, this is a conflict.',
          ),
      }),
    output: () => configSchema,
  },
  setConfig: {
    summary: 'Change one setting from text as people type it, such as `30m` or `default`',
    access: 'full',
    input: () => z.strictObject({ key: z.string(), value: z.string() }),
    output: () => configSchema,
  },
} as const satisfies Contracts<'overview' | 'roadmap'>;
