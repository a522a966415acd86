import { IN_SANDBOX } from '@lemming/queue/job.js';
import * as z from 'zod';
import { promptArgument } from '../command-line.js';
import { troubleOf } from '../reading/failure.js';
import { jsonLines, toolInput } from '../reading/json-lines.js';
import type { Reading } from '../reading/reader.js';
import { type AgentCli, MODEL_URL } from './agent-cli.js';

export const agy: AgentCli = {
  name: 'agy',
  reportsTools: false,
  login: {
    providers: () => ['google'],
    traces: ['.gemini/antigravity-cli'],
    variables: [],
    hosts: ['*.googleapis.com', 'accounts.google.com', 'antigravity.google'],
  },
  spellings: [],
  yolo: '--dangerously-skip-permissions',
  flags: ({ timeLimitSeconds }) => [
    ['--add-dir', IN_SANDBOX.folder],
    ['--output-format', 'stream-json'],
    // Its own limit is five minutes. Ours must end the run first.
    ['--print-timeout', timeLimitSeconds ? `${Math.ceil(timeLimitSeconds / 60) + 5}m` : '24h'],
  ],
  promptArguments: ({ prompt }) => ['--prompt', ...promptArgument(prompt)],
  environment: ({ token }, login) =>
    login.kind === 'api-key'
      ? {
          env: { GEMINI_API_KEY: token, GOOGLE_GEMINI_BASE_URL: MODEL_URL },
          files: { '.gemini/antigravity-cli/settings.json': JSON.stringify({ modelProvider: 'gemini' }) },
        }
      : undefined,
  parser: (ourFlags) => jsonLines(event, read, ourFlags),
};

const count = z.number().catch(0);
const event = z.discriminatedUnion('event', [
  z.object({
    event: z.literal('step_update'),
    step_update: z.object({
      step_index: count,
      state: z.string().optional(),
      text_delta: z.string().optional(),
      tool_name: z.string().optional(),
      tool_info: z
        .object({ parameters: z.record(z.string(), z.unknown()), error: z.object({ message: z.string() }) })
        .partial()
        .optional(),
    }),
  }),
  z.object({
    event: z.literal('result'),
    result: z.object({
      status: z.string(),
      response: z.string().catch(''),
      error: z.string().catch(''),
      usage: z.object({ input_tokens: count, output_tokens: count }).optional(),
    }),
  }),
]);

function read(line: z.infer<typeof event>): Reading[] {
  if (line.event === 'result') {
    const { status, response, error, usage } = line.result;
    const ending: Reading =
      status !== 'SUCCESS' && error ? troubleOf({ message: error }) : { type: 'final', text: response };
    if (!usage) return [ending];
    return [
      { type: 'usage', usage: { input: usage.input_tokens, output: usage.output_tokens, cached: 0 } },
      ending,
    ];
  }
  const { step_index, state, text_delta, tool_name, tool_info } = line.step_update;
  if (text_delta) return [{ type: 'text', text: text_delta, partial: true }];
  if (!tool_name || state === 'ACTIVE') return [];
  const id = String(step_index);
  return [
    { type: 'tool-call', id, name: tool_name, input: toolInput(tool_info?.parameters) },
    { type: 'tool-result', id, output: tool_info?.error?.message ?? '', failed: state === 'ERROR' },
  ];
}
