import * as z from 'zod';
import { content, type Dialect, TOKENS } from './dialect.js';

const request = z.object({
  model: z.string(),
  stream: z.boolean().catch(false),
  messages: z.array(z.object({ role: z.string(), content })),
  tools: z.array(z.object({ function: z.object({ name: z.string() }) })).catch([]),
});

export const chatCompletions: Dialect = {
  name: 'chat',
  path: /\/chat\/completions$/,
  read(body) {
    const { model, stream, messages, tools } = request.parse(body);
    const from = (role: string) =>
      messages.flatMap((message) => (message.role === role ? message.content : []));
    return {
      model,
      stream,
      body,
      prompt: from('user').join('\n'),
      results: from('tool'),
      tools: tools.map((tool) => tool.function.name),
    };
  },
  write(answer, id, model) {
    const said =
      'text' in answer
        ? { content: answer.text }
        : {
            content: null,
            tool_calls: [
              {
                index: 0,
                id: `call_${id}`,
                type: 'function',
                function: { name: answer.tool, arguments: JSON.stringify(answer.input) },
              },
            ],
          };
    const message = { role: 'assistant', ...said };
    const finish_reason = 'text' in answer ? 'stop' : 'tool_calls';
    const usage = {
      prompt_tokens: TOKENS.input,
      prompt_tokens_details: { cached_tokens: TOKENS.cached },
      completion_tokens: TOKENS.output,
      total_tokens: TOKENS.input + TOKENS.output,
    };
    const chunk = { id: `chatcmpl-${id}`, object: 'chat.completion.chunk', created: 0, model };
    return {
      whole: { ...chunk, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }], usage },
      events: [
        { ...chunk, choices: [{ index: 0, delta: message, finish_reason: null }] },
        { ...chunk, choices: [{ index: 0, delta: {}, finish_reason }] },
        { ...chunk, choices: [], usage },
        '[DONE]',
      ],
    };
  },
};
