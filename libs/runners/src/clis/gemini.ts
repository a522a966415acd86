import * as z from 'zod';
import { troubleOf } from '../reading/failure.js';
import { jsonLines, toolInput } from '../reading/json-lines.js';
import type { Parser, Reading } from '../reading/reader.js';
import { type AgentCli, MODEL_URL } from './agent-cli.js';

const SETTINGS = JSON.stringify({
  security: { auth: { selectedType: 'gemini-api-key' } },
  general: { enableAutoUpdate: false },
  privacy: { usageStatisticsEnabled: false },
});

export const gemini: AgentCli = {
  name: 'gemini',
  reportsTools: true,
  login: {
    providers: () => ['google'],
    traces: ['.gemini/oauth_creds.json', '.gemini/settings.json'],
    variables: ['GEMINI_CLI_HOME'],
    hosts: ['*.googleapis.com'],
  },
  spellings: [
    ['--model', '-m'],
    ['--output-format', '-o'],
    ['--yolo', '-y', '--approval-mode'],
  ],
  yolo: '--yolo',
  flags: () => [['--output-format', 'stream-json'], ['--skip-trust']],
  environment: ({ token }, login) =>
    login.kind === 'api-key'
      ? {
          env: { GEMINI_API_KEY: token, GOOGLE_GEMINI_BASE_URL: MODEL_URL },
          files: { '.gemini/settings.json': SETTINGS },
        }
      : undefined,
  parser: geminiParser,
};

const count = z.number().catch(0);
const error = z.object({ message: z.string() }).optional();
const event = z.discriminatedUnion('type', [
  z.object({ type: z.literal('message'), role: z.literal('assistant'), content: z.string() }),
  z.object({
    type: z.literal('tool_use'),
    tool_id: z.string(),
    tool_name: z.string(),
    parameters: z.record(z.string(), z.unknown()).optional(),
  }),
  z.object({
    type: z.literal('tool_result'),
    tool_id: z.string(),
    status: z.string(),
    output: z.string().optional(),
    error,
  }),
  z.object({
    type: z.literal('result'),
    error,
    stats: z.object({ input_tokens: count, output_tokens: count, cached: count }).optional(),
  }),
]);

const MESSAGE_LENGTH = 1_000_000;

function geminiParser(ourFlags: boolean): Parser {
  let message = '';

  function read(line: z.infer<typeof event>): Reading[] {
    switch (line.type) {
      case 'message':
        if (message.length < MESSAGE_LENGTH) message += line.content;
        return [{ type: 'text', text: line.content, partial: true }];
      case 'tool_use':
        message = '';
        return [
          { type: 'tool-call', id: line.tool_id, name: line.tool_name, input: toolInput(line.parameters) },
        ];
      case 'tool_result': {
        const output = line.output ?? line.error?.message ?? '';
        return [{ type: 'tool-result', id: line.tool_id, output, failed: line.status !== 'success' }];
      }
      case 'result': {
        const ending: Reading = line.error ? troubleOf(line.error) : { type: 'final', text: message };
        if (!line.stats) return [ending];
        const { input_tokens: input, output_tokens: output, cached } = line.stats;
        return [{ type: 'usage', usage: { input, output, cached } }, ending];
      }
    }
  }

  return jsonLines(event, read, ourFlags);
}
