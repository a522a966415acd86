import * as z from 'zod';
import { type Answer, content, type Dialect, TOKENS } from './dialect.js';

const named = z.object({ name: z.string().catch('') });
/** A namespace holds tools of its own. */
const tools = z
  .array(named.extend({ tools: z.array(named).catch([]) }))
  .catch([])
  .transform((list) => list.flatMap((tool) => [tool, ...tool.tools]).map(({ name }) => name));

const request = z.object({
  model: z.string(),
  stream: z.boolean().catch(false),
  input: z.array(
    z.object({ type: z.string().catch(''), role: z.string().catch(''), content, output: content, tools }),
  ),
  tools,
});

function itemOf(answer: Answer, id: string) {
  const done = { id: `item_${id}`, status: 'completed' };
  if ('text' in answer) {
    return {
      ...done,
      type: 'message',
      role: 'assistant',
      content: [{ type: 'output_text', text: answer.text, annotations: [] }],
    };
  }
  const call = { ...done, call_id: `call_${id}`, name: answer.tool };
  return typeof answer.input === 'string'
    ? { ...call, type: 'custom_tool_call', input: answer.input }
    : { ...call, type: 'function_call', arguments: JSON.stringify(answer.input) };
}

export const responses: Dialect = {
  name: 'responses',
  path: /\/responses$/,
  read(body) {
    const { model, stream, input, tools: offered } = request.parse(body);
    return {
      model,
      stream,
      body,
      prompt: input.flatMap((item) => (item.role === 'user' ? item.content : [])).join('\n'),
      results: input.flatMap((item) => (item.type.endsWith('_call_output') ? item.output : [])),
      tools: [...offered, ...input.flatMap((item) => item.tools)],
    };
  },
  write(answer, id, model) {
    const item = itemOf(answer, id);
    const usage = {
      input_tokens: TOKENS.input,
      input_tokens_details: { cached_tokens: TOKENS.cached },
      output_tokens: TOKENS.output,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: TOKENS.input + TOKENS.output,
    };
    const opening = { id: `resp_${id}`, object: 'response', created_at: 0, model };
    const whole = { ...opening, status: 'completed', output: [item], usage };
    const place = { output_index: 0, content_index: 0, item_id: item.id };
    return {
      whole,
      events: [
        { type: 'response.created', response: opening },
        { type: 'response.output_item.added', output_index: 0, item: { ...item, content: [] } },
        ...('text' in answer ? [{ type: 'response.output_text.delta', ...place, delta: answer.text }] : []),
        { type: 'response.output_item.done', output_index: 0, item },
        { type: 'response.completed', response: whole },
      ],
    };
  },
};
