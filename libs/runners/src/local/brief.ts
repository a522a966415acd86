import * as z from 'zod';

export const effortSchema = z.enum(['low', 'medium', 'high', 'ultra']);

const modelSpecSchema = z.object({
  /** Ollama's own API, because only that can set the window and refuse to truncate. */
  api: z.enum(['openai', 'ollama']),
  id: z.string(),
  window: z.int(),
  /** False where tools must be described and called in plain text. */
  nativeTools: z.boolean(),
  temperature: z.number(),
});

/** All that the built-in agent is told besides its prompt. It travels into the sandbox as a file. */
export const briefSchema = z.object({
  model: modelSpecSchema,
  effort: effortSchema,
  /** At medium effort; the other levels scale them. */
  maxSteps: z.int().optional(),
  maxTokens: z.int().optional(),
  /** The task in its author's words. Absent for hooks and planners. */
  task: z.string().optional(),
  check: z.string().optional(),
  /** `every` is the number of steps between reminders; 0 means none. */
  rules: z.object({ name: z.string(), text: z.string(), every: z.int() }).optional(),
  skills: z.array(z.object({ name: z.string(), description: z.string(), body: z.string() })).default([]),
  web: z.object({ searxng: z.string().optional() }).optional(),
  resultSchema: z.record(z.string(), z.unknown()).optional(),
  /** The name of a file beside this one, which is read at the start and written at the end. */
  conversation: z.string().optional(),
});

export type Brief = z.output<typeof briefSchema>;
export type Effort = z.infer<typeof effortSchema>;
export type ModelSpec = z.infer<typeof modelSpecSchema>;
