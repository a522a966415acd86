import * as z from 'zod';
import { content, type Dialect, TOKENS } from './dialect.js';

const blocks = z.union([
  z.string().transform((text) => [{ type: 'text', text, content: '' }]),
  z.array(z.object({ type: z.string(), text: z.string().catch(''), content })),
]);

const request = z.object({
  model: z.string(),
  stream: z.boolean().catch(false),
  messages: z.array(z.object({ role: z.string(), content: blocks })),
  tools: z.array(z.object({ name: z.string() })).catch([]),
});

export const anthropic: Dialect = {
  name: 'anthropic',
  path: /\/messages(\?|$)/,
  read(body) {
    const { model, stream, messages, tools } = request.parse(body);
    const said = messages.flatMap((message) => (message.role === 'user' ? message.content : []));
    return {
      model,
      stream,
      body,
      prompt: said.map(({ text }) => text).join('\n'),
      results: said.flatMap((block) => (block.type === 'tool_result' ? block.content : [])),
      tools: tools.map(({ name }) => name),
    };
  },
  write(answer, id, model) {
    const usage = {
      input_tokens: TOKENS.input - TOKENS.cached,
      cache_read_input_tokens: TOKENS.cached,
      cache_creation_input_tokens: 0,
      output_tokens: TOKENS.output,
    };
    const call = { type: 'tool_use', id: `toolu_${id}` };
    const { block, opening, delta, stop_reason } =
      'text' in answer
        ? {
            block: { type: 'text', text: answer.text },
            opening: { type: 'text', text: '' },
            delta: { type: 'text_delta', text: answer.text },
            stop_reason: 'end_turn',
          }
        : {
            block: { ...call, name: answer.tool, input: answer.input },
            opening: { ...call, name: answer.tool, input: {} },
            delta: { type: 'input_json_delta', partial_json: JSON.stringify(answer.input) },
            stop_reason: 'tool_use',
          };
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model, stop_sequence: null };
    return {
      whole: { ...message, content: [block], stop_reason, usage },
      events: [
        {
          type: 'message_start',
          message: { ...message, content: [], usage: { ...usage, output_tokens: 1 } },
        },
        { type: 'content_block_start', index: 0, content_block: opening },
        { type: 'content_block_delta', index: 0, delta },
        { type: 'content_block_stop', index: 0 },
        {
          type: 'message_delta',
          delta: { stop_reason, stop_sequence: null },
          usage: { output_tokens: TOKENS.output },
        },
        { type: 'message_stop' },
      ],
    };
  },
};
