import type { ServerResponse } from 'node:http';
import type { Asked, Say } from './protocol.js';

const pieces = (text = '', size = 7): string[] => text.match(new RegExp(`.{1,${size}}`, 'gsu')) ?? [];
const asText = (args: object | string): string => (typeof args === 'string' ? args : JSON.stringify(args));

/** `native` is Ollama's own format. */
export function writeReply(response: ServerResponse, say: Say, asked: Asked, native: boolean): void {
  const { refuse } = say;
  if (refuse && !refuse.inStream) {
    response
      .writeHead(refuse.status, { 'content-type': 'application/json' })
      .end(JSON.stringify({ error: refuse.error }));
    return;
  }
  const events = refuse
    ? [{ error: refuse.error }]
    : native
      ? ollamaEvents(say, asked)
      : openAiEvents(say, asked);
  response.writeHead(200, { 'content-type': native ? 'application/x-ndjson' : 'text/event-stream' });
  // llama.cpp sends comments to keep a slow request open.
  if (!native) response.write(': ping\n\n');
  for (const event of events)
    response.write(native ? `${JSON.stringify(event)}\n` : `data: ${JSON.stringify(event)}\n\n`);
  response.end(native || refuse || say.finish === 'never' ? '' : 'data: [DONE]\n\n');
}

function ollamaEvents(
  { text, reasoning, calls = [], finish, outputTokens = 20 }: Say,
  { tokens }: Asked,
): object[] {
  const messages = [
    ...pieces(reasoning).map((thinking) => ({ thinking })),
    ...pieces(text).map((content) => ({ content })),
    ...calls.map(({ name, args }) => ({ tool_calls: [{ function: { name, arguments: args } }] })),
  ];
  const end = {
    done: true,
    done_reason: finish ?? 'stop',
    prompt_eval_count: tokens,
    eval_count: outputTokens,
  };
  return [...messages, {}].map((message, index) => ({
    message: { role: 'assistant', content: '', ...message },
    ...(index === messages.length ? end : { done: false }),
  }));
}

function openAiEvents(say: Say, { body, tokens }: Asked): object[] {
  const { calls = [], callShape, finish, reasoningField = 'reasoning_content', outputTokens = 20 } = say;
  const fragments = calls.flatMap(({ name, args }, place): object[] => {
    const index = callShape === 'one-index' || callShape === 'no-ids' ? 0 : place;
    const head = { index, type: 'function', ...(callShape !== 'no-ids' && { id: `call_${place}` }) };
    if (callShape) return [{ ...head, function: { name, arguments: asText(args) } }];
    return [
      { ...head, function: { name: name.slice(0, 3), arguments: '' } },
      { index, function: { name: name.slice(3) } },
      ...pieces(asText(args), 23).map((part) => ({ index, function: { arguments: part } })),
    ];
  });
  const chunks = [
    { role: 'assistant', content: null },
    ...pieces(say.reasoning).map((part) => ({ [reasoningField]: part })),
    ...pieces(say.text).map((content) => ({ content })),
    ...fragments.map((fragment) => ({ tool_calls: [fragment] })),
  ].map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] }));
  if (finish === 'never') return chunks;
  const usage = { prompt_tokens: tokens, completion_tokens: outputTokens };
  return [
    ...chunks,
    {
      choices: [{ index: 0, delta: {}, finish_reason: finish ?? (calls.length > 0 ? 'tool_calls' : 'stop') }],
    },
    // LM Studio counts tokens only when it is asked to.
    ...(body.stream_options?.include_usage ? [{ choices: [], usage }] : []),
  ];
}
