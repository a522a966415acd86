import * as z from 'zod';
import { formatSeconds } from '@lemming/base/time.js';
import { serverKindSchema } from '@lemming/runners/local/probe.js';

const serverSchema = z.object({ kind: serverKindSchema, url: z.string() });

export const modelListSchema = z.object({
  server: serverSchema,
  models: z.array(
    z.object({
      id: z.string(),
      embedding: z.boolean(),
      loaded: z.boolean().optional(),
      window: z.int().optional(),
      /** The one that the local runner would use. */
      chosen: z.boolean(),
    }),
  ),
});

export const pingSchema = z.object({
  /** The model made the tool call that it was asked for. */
  ok: z.boolean(),
  server: serverSchema,
  model: z.string(),
  window: z.int(),
  slots: z.int().optional(),
  tools: z.enum(['native', 'text', 'none']),
  seconds: z.number(),
  /** The model for embeddings, if one is set and works. */
  embeddings: z.string().optional(),
  advice: z.array(z.string()),
});

export type ModelList = z.infer<typeof modelListSchema>;
export type Ping = z.infer<typeof pingSchema>;

export function showModels({ server, models }: ModelList): string {
  const lines = models.map(({ id, chosen, embedding, loaded, window }) => {
    const notes = [embedding && 'embeddings', loaded && 'loaded', window && `${window} tokens`].filter(
      Boolean,
    );
    return `${chosen ? '*' : ' '} ${id}${notes.length > 0 ? `  (${notes.join(', ')})` : ''}`;
  });
  return [`${server.kind} at ${server.url}`, ...(lines.length > 0 ? lines : ['  It has no models.'])].join(
    '\n',
  );
}

export function showPing({ server, model, window, slots, tools, seconds, embeddings, advice }: Ping): string {
  const calls = { native: 'work', text: 'work, written as text', none: 'FAILED' }[tools];
  return [
    `Server      ${server.kind} at ${server.url}`,
    `Model       ${model}`,
    `Window      ${window} tokens${slots ? `, ${slots} at a time` : ''}`,
    `Tool calls  ${calls} (${formatSeconds(seconds)})`,
    `Memory      by keywords${embeddings ? ` and ${embeddings}` : ''}`,
    ...advice.map((line) => `- ${line}`),
  ].join('\n');
}
