import * as z from 'zod';
import type { Usage } from '../events.js';
import { oneLine, troubleOf } from '../reading/failure.js';
import { jsonLines, toolInput } from '../reading/json-lines.js';
import type { Parser, Reading } from '../reading/reader.js';
import { addUsage, NO_USAGE } from '../reading/usage.js';

const REFUSES_ROOT = /^--dangerously-skip-permissions cannot be used with root/;
const AS_ROOT: Reading = {
  type: 'unusable',
  message: 'It will not run unattended as root. Use the Docker sandbox, or run Lemming as another user.',
};

const count = z.number().catch(0);
const input = z.record(z.string(), z.unknown()).optional();
const usage = z
  .object({
    input_tokens: count,
    output_tokens: count,
    cache_creation_input_tokens: count,
    cache_read_input_tokens: count,
  })
  .transform((tokens): Usage => ({
    input: tokens.input_tokens + tokens.cache_creation_input_tokens + tokens.cache_read_input_tokens,
    output: tokens.output_tokens,
    cached: tokens.cache_read_input_tokens,
  }));

const block = z
  .discriminatedUnion('type', [
    z.object({ type: z.literal('text'), text: z.string() }),
    z.object({ type: z.literal('tool_use'), id: z.string(), name: z.string(), input }),
    z.object({
      type: z.literal('tool_result'),
      tool_use_id: z.string(),
      is_error: z.boolean().catch(false),
      content: z.union([z.string(), z.array(z.object({ text: z.string().catch('') }))]).catch(''),
    }),
  ])
  .optional()
  .catch(undefined);

const event = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('assistant'),
    message: z.object({ id: z.string(), content: z.array(block), usage: usage.optional() }),
    error: z.string().optional(),
  }),
  z.object({ type: z.literal('user'), message: z.object({ content: z.array(block) }) }),
  z.object({
    type: z.literal('system'),
    subtype: z.literal('api_retry'),
    error: z.string(),
    error_status: z.number().nullish(),
    retry_delay_ms: count,
  }),
  z.object({
    type: z.literal('rate_limit_event'),
    rate_limit_info: z.object({ status: z.string(), resetsAt: z.number().optional() }),
  }),
  z.object({
    type: z.literal('result'),
    is_error: z.boolean().catch(false),
    result: z.string().catch(''),
    errors: z.array(z.string()).catch([]),
    structured_output: z.unknown().optional(),
    api_error_status: z.number().nullish(),
    total_cost_usd: z.number().optional(),
    usage: usage.optional(),
    permission_denials: z.array(z.object({ tool_name: z.string(), tool_input: input })).catch([]),
  }),
]);

type Event = z.infer<typeof event>;

function readBlock(item: z.infer<typeof block>): Reading[] {
  if (item?.type === 'text') return [{ type: 'text', text: item.text }];
  if (item?.type === 'tool_use')
    return [{ type: 'tool-call', id: item.id, name: item.name, input: toolInput(item.input) }];
  if (!item) return [];
  const output =
    typeof item.content === 'string' ? item.content : item.content.map((part) => part.text).join('\n');
  return [{ type: 'tool-result', id: item.tool_use_id, output, failed: item.is_error }];
}

export function claudeParser(ourFlags: boolean): Parser {
  let total = NO_USAGE;
  let lastMessage: string | undefined;
  let apiError: string | undefined;
  let resetsAt: number | undefined;
  let toolWorked = false;

  function ending(result: Extract<Event, { type: 'result' }>): Reading {
    if (result.is_error && apiError) {
      const trouble = troubleOf({
        message: result.result,
        status: result.api_error_status,
        detail: apiError,
      });
      return resetsAt && trouble.kind === 'limit' ? { ...trouble, resets_at: resetsAt } : trouble;
    }
    // A denial that the agent then worked around is the operator's rule doing its job.
    const denied = result.permission_denials.at(-1);
    if (denied && !toolWorked) {
      const message = oneLine(`${denied.tool_name} needs permission: ${toolInput(denied.tool_input)}`);
      return { type: 'trouble', kind: 'permission', message };
    }
    return {
      type: 'final',
      text: result.result || result.errors.join('\n'),
      structured: result.structured_output,
    };
  }

  function read(item: Event): Reading[] {
    switch (item.type) {
      case 'assistant': {
        apiError = item.error;
        if (apiError) return [];
        const { id, content, usage: tokens } = item.message;
        const readings = content.flatMap(readBlock);
        // Each block of a message comes as an event of its own, with the same usage.
        if (!tokens || id === lastMessage) return readings;
        lastMessage = id;
        total = addUsage(total, tokens);
        return [...readings, { type: 'usage', usage: total }];
      }
      case 'user': {
        const results = item.message.content
          .flatMap(readBlock)
          .filter((result) => result.type === 'tool-result');
        if (results.length > 0) toolWorked = results.some((result) => !result.failed);
        return results;
      }
      case 'system': {
        const message = `The model request failed (${item.error_status ?? 'no connection'}, ${item.error})`;
        return [
          {
            type: 'retry',
            trouble: troubleOf({ message, status: item.error_status }),
            delay: item.retry_delay_ms / 1000,
          },
        ];
      }
      case 'rate_limit_event':
        resetsAt = item.rate_limit_info.status === 'rejected' ? item.rate_limit_info.resetsAt : undefined;
        return [];
      case 'result':
        return [
          { type: 'usage', usage: { ...(item.usage ?? total), cost: item.total_cost_usd } },
          ending(item),
        ];
    }
  }

  const parser = jsonLines(event, read, ourFlags);
  return {
    ...parser,
    line: (stream, text) =>
      stream === 'stderr' && REFUSES_ROOT.test(text) ? [AS_ROOT] : parser.line(stream, text),
  };
}
