import * as z from 'zod';

export const serverKindSchema = z.enum(['LM Studio', 'Ollama', 'llama.cpp', 'OpenAI-compatible']);

export interface Address {
  /** The base of the OpenAI routes, such as `http://127.0.0.1:1234/v1`. */
  readonly url: string;
  readonly key?: string;
}

export interface ListedModel {
  readonly id: string;
  readonly embedding: boolean;
  /** Absent where the server does not say. */
  readonly loaded?: boolean;
  /** The window in use, never the one that the model was trained for. */
  readonly window?: number;
  /** Requests that it answers at once. */
  readonly slots?: number;
  /** False if the server would drop the tools of a request without a word. */
  readonly tools?: boolean;
}

export interface Server extends Address {
  readonly kind: z.infer<typeof serverKindSchema>;
  readonly models: readonly ListedModel[];
}

const size = z.int().positive().optional().catch(undefined);

const listSchema = z.object({
  // Ollama gives null when it has no models, and vLLM gives its window.
  data: z.array(z.object({ id: z.string(), max_model_len: size })).nullable(),
});
const lmStudioSchema = z.object({
  models: z.array(
    z.object({
      key: z.string(),
      type: z.string(),
      loaded_instances: z.array(
        z.object({ id: z.string(), config: z.object({ context_length: size, parallel: size }) }),
      ),
    }),
  ),
});
const ollamaSchema = z.object({ models: z.array(z.object({ name: z.string(), context_length: size })) });
const llamaSchema = z.object({
  default_generation_settings: z.object({ n_ctx: size }),
  total_slots: size,
  chat_template_caps: z.object({ supports_tool_calls: z.boolean().optional() }).optional(),
});

const TOOL_NAME = 'probe_tool';
const WITH_A_TOOL = {
  messages: [
    { role: 'system', content: 'Hi' },
    { role: 'user', content: 'Hi' },
  ],
  tools: [
    { type: 'function', function: { name: TOOL_NAME, parameters: { type: 'object', properties: {} } } },
  ],
};

/** Where a server's own routes are. */
export const rootOf = (url: string): string => url.replace(/\/v1$/, '');

export function send(address: Address, url: string, signal: AbortSignal, body?: object): Promise<Response> {
  return fetch(url, {
    signal,
    redirect: 'error',
    headers: {
      'content-type': 'application/json',
      ...(address.key && { authorization: `Bearer ${address.key}` }),
    },
    ...(body && { method: 'POST', body: JSON.stringify(body) }),
  });
}

/** What is at an address, or the HTTP status that came instead of a list of models, or 0 for no answer. */
export async function probe(address: Address, limitMs: number): Promise<Server | number> {
  const get = async <T>(
    url: string,
    schema: z.ZodType<T>,
    sent?: object,
  ): Promise<{ status: number; body?: T }> => {
    const response = await send(address, url, AbortSignal.timeout(limitMs), sent).catch(() => undefined);
    const json: unknown = await response?.json().catch(() => undefined);
    return { status: response?.status ?? 0, body: schema.safeParse(json).data };
  };
  const list = await get(`${address.url}/models`, listSchema);
  if (!list.body) return list.status;

  const root = rootOf(address.url);
  const [{ body: lmStudio }, { body: ollama }, { body: llama }] = await Promise.all([
    get(`${root}/api/v1/models`, lmStudioSchema),
    get(`${root}/api/ps`, ollamaSchema),
    get(`${root}/props`, llamaSchema),
  ]);
  const server = (kind: Server['kind'], details: (id: string) => Partial<ListedModel>): Server => ({
    ...address,
    kind,
    models: (list.body?.data ?? []).map(({ id, max_model_len }) => ({
      id,
      embedding: /embed|minilm|\bbge\b/i.test(id),
      window: max_model_len,
      ...details(id),
    })),
  });

  if (llama) {
    // Its own `supports_tools` is false for templates that print each tool whole, so the prompt itself is looked at.
    const { body: rendered } = await get(
      `${root}/apply-template`,
      z.object({ prompt: z.string() }),
      WITH_A_TOOL,
    );
    const showsTools = rendered?.prompt.includes(TOOL_NAME) ?? true;
    return server('llama.cpp', () => ({
      window: llama.default_generation_settings.n_ctx,
      slots: llama.total_slots,
      tools: showsTools && llama.chat_template_caps?.supports_tool_calls !== false,
    }));
  }
  if (lmStudio) {
    return server('LM Studio', (id) => {
      const instances = lmStudio.models.flatMap((model) => model.loaded_instances);
      const model = lmStudio.models.find(({ key }) => key === id);
      const config = (instances.find((each) => each.id === id) ?? model?.loaded_instances[0])?.config;
      return {
        embedding: model?.type === 'embedding',
        loaded: config !== undefined,
        window: config?.context_length,
        slots: config?.parallel,
      };
    });
  }
  if (ollama) {
    return server('Ollama', (id) => {
      const running = ollama.models.find(({ name }) => name === id);
      return { loaded: running !== undefined, window: running?.context_length, slots: 1 };
    });
  }
  return server('OpenAI-compatible', () => ({}));
}
