import { type Message as WireMessage, Ollama, type Tool } from 'ollama/browser';
import type { ModelSpec } from '@lemming/runners/local/brief.js';
import type { ChatRequest, Delta, Endpoint, Message } from './chat.js';

export async function* streamOllama(
  endpoint: Endpoint,
  model: ModelSpec,
  request: ChatRequest,
  fetch: typeof globalThis.fetch,
): AsyncGenerator<Delta> {
  const headers = endpoint.key ? { authorization: `Bearer ${endpoint.key}` } : undefined;
  // Without these, Ollama drops the oldest messages of a long prompt, the task among them, and says nothing.
  const neverDrop = { truncate: false, shift: false };
  const stream = await new Ollama({ host: endpoint.url, headers, fetch }).chat({
    ...neverDrop,
    model: model.id,
    messages: [{ role: 'system', content: request.system }, ...request.messages.map(toWire)],
    tools: request.tools.map(({ name, description, parameters }) => ({
      type: 'function',
      function: { name, description, parameters: parameters as Tool['function']['parameters'] },
    })),
    think: request.think,
    format: request.schema,
    options: { num_ctx: model.window, num_predict: request.maxTokens, temperature: model.temperature },
    stream: true,
  });
  let calls = 0;
  for await (const { message, done, done_reason, prompt_eval_count = 0, eval_count = 0 } of stream) {
    yield {
      text: message.content,
      reasoning: message.thinking,
      calls: message.tool_calls?.map(({ function: call }) => ({
        index: calls++,
        name: call.name,
        args: JSON.stringify(call.arguments),
      })),
      ...(done && {
        end: done_reason === 'length' ? 'cut' : 'stop',
        tokens: { input: prompt_eval_count, output: eval_count, cached: 0 },
      }),
    };
  }
}

function toWire(message: Message): WireMessage {
  const { role, content } = message;
  if (message.role === 'tool') return { role, content, tool_name: message.name };
  if (message.role === 'user') return { role, content };
  return {
    role,
    content,
    tool_calls: message.calls.map(({ name, args }) => ({
      function: { name, arguments: JSON.parse(args) as Record<string, unknown> },
    })),
  };
}
