// The WebSocket protocol of `/api/live`. Every frame is JSON: `{event, data}`. See docs/rest.md.
import * as z from 'zod';
import { transcriptEntrySchema } from '@lemming/engine/state/attempt-record.js';
import { runViewSchema } from '@lemming/engine/state/run-record.js';
import { configSchema, taskSchema } from '@lemming/roadmap/schema.js';

const name = z.string().min(1).max(500);
/** Chosen by the viewer, and repeated in every frame of that subscription. */
const id = z.string().min(1).max(100);
const offset = z.int().nonnegative();
/** With `run`, the roadmap of that `exec`, `chat` or `auto` run instead of the project's own. */
const roadmap = { id, project: name, run: name.optional() };

/** A subscription replaces an earlier one with its id. To resume, give the last `cursor` that arrived. */
export const subscriptionSchema = z.discriminatedUnion('topic', [
  /** Sends `roadmap` and `run`. */
  z.object({ topic: z.literal('roadmap'), ...roadmap, cursor: name.optional() }),
  /** These two send frames of their own name. Without a cursor they start near the end, and with 0 at the start. */
  z.object({ topic: z.literal('log'), ...roadmap, task: name, cursor: offset.optional() }),
  z.object({
    topic: z.literal('transcript'),
    ...roadmap,
    task: name,
    attempt: name,
    cursor: offset.optional(),
  }),
  /** These three send `changed`, at once and then whenever the REST list of that name is worth reading again. */
  z.object({ topic: z.literal('projects'), id }),
  z.object({ topic: z.literal('runs'), id, project: name }),
  z.object({ topic: z.literal('attempts'), ...roadmap, task: name }),
]);

export const unsubscriptionSchema = z.object({ id });

/** What is absent did not change. `applyChange` in live-change.ts applies it. */
const roadmapChangeSchema = z.object({
  /** The change starts from an empty roadmap: it is the first, or the viewer's cursor is no longer known. */
  reset: z.boolean(),
  context: z.string().optional(),
  config: configSchema.optional(),
  /** Tasks that are new or differ, each whole. */
  tasks: z.array(taskSchema).readonly(),
  /** A splice of the list of ids, which covers adding, moving and deleting. */
  order: z.object({ at: offset, remove: offset, insert: z.array(z.string()) }).optional(),
});

const frame = <const Event extends string, Shape extends z.ZodRawShape>(event: Event, shape: Shape) =>
  z.object({ event: z.literal(event), data: z.object(shape) });

/**
 * Bytes `from` up to `cursor` of a file that has `size` so far. The first frame comes at once, even if empty.
 * A `from` other than the viewer's last cursor means that the file was replaced: drop what came before.
 */
const span = { id, from: offset, cursor: offset, size: offset };

export const serverFrameSchema = z.discriminatedUnion('event', [
  frame('roadmap', { id, cursor: z.string(), change: roadmapChangeSchema }),
  frame('run', { id, run: runViewSchema }),
  frame('log', { ...span, text: z.string() }),
  frame('transcript', { ...span, entries: z.array(transcriptEntrySchema) }),
  frame('changed', { id }),
  /** It ends the subscription, but for `broken-roadmap`: a `roadmap` frame follows once the file is mended. */
  frame('refused', { id: id.optional(), code: z.string(), message: z.string() }),
  /** Sent every 20 seconds. A viewer that hears nothing for longer should connect again. */
  frame('keepalive', {}),
]);

export type Subscription = z.infer<typeof subscriptionSchema>;
export type RoadmapChange = z.infer<typeof roadmapChangeSchema>;
export type ServerFrame = z.infer<typeof serverFrameSchema>;
export type ViewerFrame =
  | { event: 'subscribe'; data: Subscription }
  | { event: 'unsubscribe'; data: z.infer<typeof unsubscriptionSchema> };
