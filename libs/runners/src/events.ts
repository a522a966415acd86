import * as z from 'zod';

/** Input includes the cached tokens. Cost is in US dollars; absent means unknown, which is not 0. */
export const usageSchema = z.object({
  input: z.number(),
  output: z.number(),
  cached: z.number(),
  cost: z.number().optional(),
});

export const troubleSchema = z.object({
  type: z.literal('trouble'),
  /** `auth` covers a sign-in prompt too; `permission` is a request that nobody is there to grant. */
  kind: z.enum(['limit', 'auth', 'credit', 'provider', 'overflow', 'permission']),
  message: z.string(),
  /** For a limit, where the provider said: Unix seconds. */
  resets_at: z.number().optional(),
});

/** What every runner's output is turned into. */
export const agentEventSchema = z.discriminatedUnion('type', [
  /** With `partial`, a piece of a message that is still being written, to be joined to the one before. */
  z.object({ type: z.literal('text'), text: z.string(), partial: z.boolean().optional() }),
  z.object({ type: z.literal('tool-call'), id: z.string(), name: z.string(), input: z.string() }),
  z.object({ type: z.literal('tool-result'), id: z.string(), output: z.string(), failed: z.boolean() }),
  /** Totals of this run of the agent so far: each replaces the last. */
  z.object({
    type: z.literal('usage'),
    usage: usageSchema,
    context: z.object({ used: z.number(), window: z.number() }).optional(),
  }),
  /** The agent's closing message: it has no more to do, whether or not its process exits. */
  z.object({ type: z.literal('final'), text: z.string(), structured: z.unknown().optional() }),
  /** The result, from an adapter whose agent cannot call `lemming`. */
  z.object({ type: z.literal('declared'), done: z.boolean(), reason: z.string().optional() }),
  /** The agent cannot go on, and is stopped. Never taken from its prose, nor sent for a fault that it will retry soon. */
  troubleSchema,
]);

export type Usage = z.infer<typeof usageSchema>;
export type Trouble = z.infer<typeof troubleSchema>;
export type AgentEvent = z.infer<typeof agentEventSchema>;
