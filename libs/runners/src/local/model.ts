import pLimit from 'p-limit';
import type { Operator } from '@lemming/base/operator.js';
import { messageOf, Refusal } from '@lemming/base/refusal.js';
import type { ModelSpec } from './brief.js';
import type { LemaConfig } from './lema-config.js';
import { type ListedModel, rootOf, send, type Server } from './probe.js';
import { serverAt } from './server.js';

/** For a server that does not tell. The agent lowers it when the server shows that it is too much. */
const ASSUMED_WINDOW = 8192;

/** LM Studio cancels a load when a second one starts. */
const oneLoadAtATime = pLimit(1);

export function wantedModel(operator: Operator, config: LemaConfig): string | undefined {
  return operator.settings.local_model ?? (operator.env.LEMA_MODEL?.trim() || config.model);
}

/** The wanted model, or else a chat model, and a loaded one if possible: loading another may evict it. */
export function chooseModel(server: Server, wanted?: string): ListedModel {
  const chat = server.models.filter((model) => !model.embedding);
  const names = [wanted, `${wanted}:latest`].map((name) => name?.toLowerCase());
  const named = server.models.find(({ id }) => names.includes(id.toLowerCase()));
  // llama.cpp serves its one model under any name.
  const anyWillDo = wanted === undefined || (server.kind === 'llama.cpp' && server.models.length === 1);
  const model =
    wanted !== undefined && named ? named : anyWillDo && (chat.find((each) => each.loaded) ?? chat[0]);
  if (model) return model;
  // Proxies serve models that they do not list.
  if (wanted !== undefined && server.kind === 'OpenAI-compatible') return { id: wanted, embedding: false };
  const where = `The ${server.kind} server at ${server.url}`;
  throw new Refusal(
    'unavailable',
    chat.length === 0
      ? `${where} has no chat model. Download or load one there.`
      : `${where} has no model "${wanted}". It has ${chat
          .slice(0, 8)
          .map(({ id }) => id)
          .join(', ')}.`,
  );
}

export interface ReadyModel {
  readonly spec: ModelSpec;
  /** The base of the routes that `spec.api` names. */
  readonly url: string;
  readonly slots?: number;
  readonly windowIsKnown: boolean;
}

/** Loads the model if need be, since only a loaded model has a window. */
export async function readyModel(
  server: Server,
  chosen: ListedModel,
  { operator, config }: { operator: Operator; config: LemaConfig },
  signal: AbortSignal,
): Promise<ReadyModel> {
  const ollama = server.kind === 'Ollama';
  const asked = operator.settings.local_context;
  const model =
    chosen.loaded === false || (ollama && asked && asked !== chosen.window)
      ? await oneLoadAtATime(() => load(server, chosen.id, operator, signal))
      : chosen;
  const window = model.window ?? asked ?? config.context.contextWindow;
  return {
    url: ollama ? rootOf(server.url) : server.url,
    slots: model.slots,
    windowIsKnown: window !== undefined,
    spec: {
      api: ollama ? 'ollama' : 'openai',
      id: model.id,
      window: Math.min(window ?? ASSUMED_WINDOW, asked ?? Infinity),
      nativeTools: model.tools ?? true,
      temperature: config.temperature ?? 0.2,
    },
  };
}

async function load(server: Server, model: string, operator: Operator, signal: AbortSignal) {
  const window = operator.settings.local_context;
  const limit = AbortSignal.any([signal, AbortSignal.timeout(300_000)]);
  const messages = [{ role: 'user', content: 'Hi' }];
  try {
    const response = await (server.kind === 'Ollama'
      ? send(server, `${rootOf(server.url)}/api/generate`, limit, { model, options: { num_ctx: window } })
      : send(server, `${server.url}/chat/completions`, limit, { model, messages, max_tokens: 1 }));
    const answer = await response.text();
    if (!response.ok) throw new Error(answer.replaceAll(/\s+/g, ' ').slice(0, 300));
  } catch (cause) {
    signal.throwIfAborted();
    const message = `${server.kind} could not load ${model} (${messageOf(cause)}). Load it there, or choose another model.`;
    throw new Refusal('unavailable', message, { cause });
  }
  return chooseModel(await serverAt(server, operator), model);
}
