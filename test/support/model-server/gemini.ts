import * as z from 'zod';
import { type Dialect, TOKENS } from './dialect.js';

const part = z.object({
  text: z.string().catch(''),
  functionResponse: z.object({ response: z.unknown() }).optional(),
});

const request = z.object({
  contents: z.array(z.object({ role: z.string().catch('user'), parts: z.array(part) })),
  tools: z
    .array(z.object({ functionDeclarations: z.array(z.object({ name: z.string() })).catch([]) }))
    .catch([]),
});

export const gemini: Dialect = {
  name: 'gemini',
  path: /\/models\/[^/]+:(streamG|g)enerateContent/,
  read(body, url) {
    const { contents, tools } = request.parse(body);
    const said = contents.flatMap(({ role, parts }) => (role === 'user' ? parts : []));
    return {
      model: /\/models\/([^/]+):/.exec(url)?.[1] ?? '',
      stream: url.includes(':stream'),
      body,
      prompt: said.map(({ text }) => text).join('\n'),
      results: said.flatMap(({ functionResponse }) =>
        functionResponse ? JSON.stringify(functionResponse.response) : [],
      ),
      tools: tools.flatMap((tool) => tool.functionDeclarations.map(({ name }) => name)),
    };
  },
  write(answer, id, model) {
    const said =
      'text' in answer ? { text: answer.text } : { functionCall: { name: answer.tool, args: answer.input } };
    const whole = {
      responseId: id,
      modelVersion: model,
      candidates: [{ index: 0, content: { role: 'model', parts: [said] }, finishReason: 'STOP' }],
      usageMetadata: {
        promptTokenCount: TOKENS.input,
        cachedContentTokenCount: TOKENS.cached,
        candidatesTokenCount: TOKENS.output,
        totalTokenCount: TOKENS.input + TOKENS.output,
      },
    };
    return { whole, events: [whole] };
  },
};
