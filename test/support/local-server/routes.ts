import type { Flavour } from './protocol.js';

/** Each server shows this larger number somewhere, and it is not the window in use. */
const TRAINED = 262_144;

interface Facts {
  readonly models: readonly string[];
  readonly loaded: readonly string[];
  readonly window: number;
  readonly slots: number;
  readonly tools: boolean;
  /** The request's. */
  readonly body?: object;
}

/** What a server says of itself, by route. */
export function describeServer(
  flavour: Flavour,
  { models, loaded, window, slots, tools, body }: Facts,
): Record<string, unknown> {
  const own = {
    'LM Studio': {
      '/api/v1/models': {
        models: models.map((key) => ({
          key,
          type: key.includes('embed') ? 'embedding' : 'llm',
          max_context_length: TRAINED,
          loaded_instances: loaded.includes(key)
            ? [{ id: key, config: { context_length: window, parallel: slots } }]
            : [],
        })),
      },
    },
    Ollama: { '/api/ps': { models: loaded.map((name) => ({ name, model: name, context_length: window })) } },
    'llama.cpp': {
      '/props': {
        default_generation_settings: { n_ctx: window },
        total_slots: slots,
        // The first is false even for a template that shows the tools as JSON.
        chat_template_caps: { supports_tools: false, supports_tool_calls: true },
      },
      '/apply-template': { prompt: tools ? JSON.stringify(body) : 'Hi' },
    },
    'OpenAI-compatible': {},
  };
  return {
    '/v1/models': { data: models.map((id) => ({ id, meta: { n_ctx_train: TRAINED } })) },
    ...own[flavour],
  };
}
