import * as z from 'zod';
import { catalog, errorSchema } from '@lemming/commands/catalog.js';
import { attemptRecordSchema, transcriptEntrySchema } from '@lemming/engine/state/attempt-record.js';
import { runViewSchema } from '@lemming/engine/state/run-record.js';
import { configSchema, statusSchema, taskSchema, verdictSchema } from '@lemming/roadmap/schema.js';

export function jsonSchema(schema: z.ZodType, io: 'input' | 'output') {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io });
  return rest;
}

/**
 * The shapes that many answers share, so that a generated client has one type for each. Contracts build their
 * schemas afresh at each call, so `refer` knows a shape by its JSON.
 */
export function namedSchemas() {
  const shapes = Object.entries({
    Attempt: attemptRecordSchema,
    Config: configSchema,
    Error: errorSchema,
    ListedTask: catalog.getTask.output(),
    Loop: runViewSchema,
    Project: catalog.getProject.output(),
    Run: catalog.getRun.output(),
    StartedTask: catalog.addTask.output(),
    Status: statusSchema,
    Task: taskSchema,
    TranscriptEntry: transcriptEntrySchema,
    Verdict: verdictSchema,
  }).map(([name, schema]) => ({ name, shape: jsonSchema(schema, 'output') }));
  const names = new Map(shapes.map(({ name, shape }) => [JSON.stringify(shape), name]));

  const refer = (schema: object, own?: string): object =>
    JSON.parse(
      JSON.stringify(schema, (_key, part: unknown) => {
        const name = names.get(JSON.stringify(part));
        return name === undefined || name === own ? part : { $ref: `#/components/schemas/${name}` };
      }),
    ) as object;
  return { schemas: Object.fromEntries(shapes.map(({ name, shape }) => [name, refer(shape, name)])), refer };
}
