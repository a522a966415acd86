import OpenAI, { APIError } from 'openai';
import type { ChatCompletionMessageParam } from 'openai/resources/chat/completions';
import * as z from 'zod';
import type { ModelSpec } from '@lemming/runners/local/brief.js';
import type { ChatRequest, Delta, Endpoint, Message } from './chat.js';

const text = z.string().nullish();
const pieceSchema = z.object({
  content: text,
  reasoning_content: text,
  reasoning: text,
  tool_calls: z
    .array(
      z.object({
        index: z.number().nullish(),
        id: text,
        function: z.object({ name: text, arguments: z.unknown().optional() }).nullish(),
      }),
    )
    .nullish(),
});
/** A chunk, or a whole reply from a server that does not stream. */
const chunkSchema = z.object({
  error: z.union([z.string(), z.looseObject({})]).nullish(),
  choices: z
    .array(z.object({ delta: pieceSchema.nullish(), message: pieceSchema.nullish(), finish_reason: text }))
    .nullish(),
  usage: z
    .object({
      prompt_tokens: z.number().default(0),
      completion_tokens: z.number().default(0),
      prompt_tokens_details: z.object({ cached_tokens: z.number().nullish() }).nullish(),
    })
    .nullish(),
});

export async function* streamOpenAi(
  endpoint: Endpoint,
  model: ModelSpec,
  request: ChatRequest,
  fetch: typeof globalThis.fetch,
): AsyncGenerator<Delta> {
  // The nulls keep the library from taking an OpenAI account's settings out of the environment.
  const account = { apiKey: endpoint.key ?? 'none', organization: null, project: null };
  const client = new OpenAI({ ...account, baseURL: endpoint.url, fetch, maxRetries: 0, logLevel: 'off' });
  const { data, response } = await client.chat.completions
    .create({
      model: model.id,
      messages: [{ role: 'system', content: request.system }, ...request.messages.map(toWire)],
      temperature: model.temperature,
      max_tokens: request.maxTokens,
      stream: true,
      stream_options: { include_usage: true },
      ...(request.tools.length > 0 && {
        tools: request.tools.map(({ name, description, parameters }) => ({
          type: 'function',
          function: { name, description, parameters },
        })),
      }),
      ...(request.think !== undefined && { reasoning_effort: request.think ? 'high' : 'none' }),
      ...(request.schema && {
        response_format: { type: 'json_schema', json_schema: { name: 'result', schema: request.schema } },
      }),
    })
    .withResponse();
  const whole = response.headers.get('content-type')?.startsWith('application/json');
  for await (const chunk of whole ? [await response.json()] : data) yield toDelta(chunkSchema.parse(chunk));
}

function toWire(message: Message): ChatCompletionMessageParam {
  const { role, content } = message;
  if (message.role === 'tool') return { role: 'tool', content, tool_call_id: message.id };
  if (message.role === 'user' || message.calls.length === 0) {
    return role === 'user' ? { role, content } : { role: 'assistant', content };
  }
  return {
    role: 'assistant',
    content,
    tool_calls: message.calls.map(({ id, name, args }) => ({
      id,
      type: 'function',
      function: { name, arguments: args },
    })),
  };
}

function toDelta({ error, choices, usage }: z.infer<typeof chunkSchema>): Delta {
  if (error)
    throw new APIError(
      undefined,
      typeof error === 'string' ? { message: error } : error,
      undefined,
      undefined,
    );
  const [choice] = choices ?? [];
  const piece = choice?.delta ?? choice?.message;
  return {
    text: piece?.content ?? undefined,
    reasoning: piece?.reasoning_content ?? piece?.reasoning ?? undefined,
    calls: piece?.tool_calls?.map(({ index, id, function: call }) => ({
      index: index ?? undefined,
      id: id ?? undefined,
      name: call?.name ?? undefined,
      args:
        typeof call?.arguments === 'string' ? call.arguments : JSON.stringify(call?.arguments ?? undefined),
    })),
    end:
      choice?.finish_reason === 'length'
        ? 'cut'
        : choice?.finish_reason || choice?.message
          ? 'stop'
          : undefined,
    tokens: usage
      ? {
          input: usage.prompt_tokens,
          output: usage.completion_tokens,
          cached: usage.prompt_tokens_details?.cached_tokens ?? 0,
        }
      : undefined,
  };
}
