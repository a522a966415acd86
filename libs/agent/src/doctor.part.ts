import { isRefusal, messageOf } from '@lemming/base/refusal.js';
import { now } from '@lemming/base/time.js';
import { readLemaConfig } from '@lemming/runners/local/lema-config.js';
import { chooseModel, wantedModel } from '@lemming/runners/local/model.js';
import type { Server } from '@lemming/runners/local/probe.js';
import { findServer } from '@lemming/runners/local/server.js';
import { oneLine } from './clip.js';
import { connect, type ModelChoice } from './connect.js';
import type { ModelList, Ping } from './diagnosis.js';
import { embedderFor } from './memory/embed.js';
import { ModelFault } from './model/chat.js';
import type { Model } from './model/model.js';

const ROOMY = 16_384;

const LARGER_WINDOW: Record<Server['kind'], string> = {
  'LM Studio': `load the model with a Context Length of ${ROOMY}`,
  Ollama: `set LEMMING_LOCAL_CONTEXT=${ROOMY}`,
  'llama.cpp': `start llama-server with -c ${ROOMY} -np 1`,
  'OpenAI-compatible': `give the server a window of ${ROOMY}, and set LEMMING_LOCAL_CONTEXT to match`,
};

export async function listModels({ operator, folder, model }: ModelChoice): Promise<ModelList> {
  const config = readLemaConfig(folder);
  const server = await findServer(operator, config);
  let chosen: string | undefined;
  try {
    chosen = chooseModel(server, model ?? wantedModel(operator, config)).id;
  } catch (error) {
    // The list is how people find the right name.
    if (!isRefusal(error)) throw error;
  }
  return {
    server: { kind: server.kind, url: server.url },
    models: server.models.map(({ id, embedding, loaded, window }) => ({
      id,
      embedding,
      loaded,
      window,
      chosen: id === chosen,
    })),
  };
}

/** Finds the server, loads the model, has it make one tool call, and says what to change. */
export async function ping(choice: ModelChoice, signal = new AbortController().signal): Promise<Ping> {
  const { config, server, ready, model } = await connect(choice, signal);
  const { id, window } = ready.spec;
  const started = now();
  const problem = await tryToolCall(model);
  const seconds = now() - started;
  const embedder = embedderFor(choice.operator, config);
  const noEmbeddings = await embedder
    ?.embed(['ping'], AbortSignal.any([signal, AbortSignal.timeout(120_000)]))
    .then(() => undefined, messageOf);
  const advice = [
    problem,
    !model.nativeTools &&
      `This model's chat template has no tools, so calls go as text, which is less reliable. Prefer a model that was trained for tools${server.kind === 'llama.cpp' ? ', and start llama-server with --jinja' : ''}.`,
    ready.windowIsKnown
      ? window < ROOMY &&
        `A window of ${window} tokens means frequent compaction. If memory allows, ${LARGER_WINDOW[server.kind]}.`
      : `The server does not tell its window, so ${window} tokens are assumed. Set LEMMING_LOCAL_CONTEXT to the real size.`,
    noEmbeddings &&
      `Embeddings failed (${noEmbeddings}). Check LEMMING_EMBED_MODEL. llama.cpp needs a second server with --embeddings, named by LEMMING_EMBED_URL.`,
  ];
  return {
    ok: !problem,
    server: { kind: server.kind, url: server.url },
    model: id,
    window,
    slots: ready.slots,
    tools: problem ? 'none' : model.nativeTools ? 'native' : 'text',
    seconds,
    embeddings: noEmbeddings ? undefined : embedder?.model,
    advice: advice.filter((line) => typeof line === 'string'),
  };
}

/** What went wrong, with the remedy, if anything did. The call is never run. */
async function tryToolCall(model: Model): Promise<string | undefined> {
  const parameters = { type: 'object', properties: { path: { type: 'string' } }, required: ['path'] };
  try {
    const { calls, text, end, reasoning } = await model.chat({
      system: 'You are a coding agent. Use your tools.',
      messages: [{ role: 'user', content: 'Read the file notes.txt.' }],
      tools: [{ name: 'read_file', description: 'Read a file.', parameters }],
      maxTokens: 1024,
    });
    if (calls.some(({ name }) => name.toLowerCase() === 'read_file')) return undefined;
    return end === 'cut' && reasoning
      ? 'The model spent its whole reply on thinking. Turn thinking off in the server, or choose an instruct model.'
      : `Asked to call a tool, the model said "${oneLine(text, 80)}". Choose a larger model, or one that was trained for tools.`;
  } catch (error) {
    if (error instanceof ModelFault)
      return `The request failed (${error.message}). The server's own log should say why.`;
    throw error;
  }
}
