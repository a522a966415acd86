import * as z from 'zod';
import type { Operator } from '@lemming/base/operator.js';
import type { LemaConfig } from '@lemming/runners/local/lema-config.js';
import { send } from '@lemming/runners/local/probe.js';
import { baseUrl, findServer, namedAddress } from '@lemming/runners/local/server.js';
import { oneLine } from '../clip.js';

const answerSchema = z.object({
  data: z.array(z.object({ index: z.int(), embedding: z.array(z.number()).min(1) })),
});

export interface Embedder {
  readonly model: string;
  embed(texts: readonly string[], signal: AbortSignal): Promise<Float32Array[]>;
}

/** Undefined unless a model or a server for embeddings is set. Its vectors have length 1. */
export function embedderFor(operator: Operator, config: LemaConfig): Embedder | undefined {
  const { embed_url, embed_model } = operator.settings;
  // A llama.cpp server for embeddings has one model, and takes any name for it.
  const model = embed_model ?? (operator.env.LEMA_EMBED_MODEL?.trim() || config.embedModel) ?? embed_url;
  if (!model) return undefined;
  return {
    model,
    async embed(input, signal) {
      const address = embed_url
        ? { url: baseUrl(embed_url, operator), key: operator.env.LEMMING_LOCAL_API_KEY }
        : (namedAddress(operator, config) ?? (await findServer(operator, config)));
      const response = await send(address, `${address.url}/embeddings`, signal, { model, input });
      if (!response.ok) throw new Error(`HTTP ${response.status}: ${oneLine(await response.text(), 200)}`);
      const { data } = answerSchema.parse(await response.json());
      if (data.length !== input.length)
        throw new Error(`${data.length} vectors came for ${input.length} texts`);
      return data
        .sort((a, b) => a.index - b.index)
        .map(({ embedding }) => {
          const length = Math.hypot(...embedding) || 1;
          return Float32Array.from(embedding, (value) => value / length);
        });
    },
  };
}
