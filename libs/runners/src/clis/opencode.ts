import * as z from 'zod';
import type { ProviderName } from '../credentials/providers.js';
import { oneLine, troubleOf } from '../reading/failure.js';
import { jsonLines, toolInput } from '../reading/json-lines.js';
import type { Parser, Reading } from '../reading/reader.js';
import { addUsage, NO_USAGE } from '../reading/usage.js';
import { type AgentCli, MODEL_URL } from './agent-cli.js';
import { COMMON_HOSTS, providersOf } from './model-provider.js';

const API_PATH: Readonly<Record<ProviderName, string>> = { anthropic: '/v1', openai: '', google: '/v1beta' };

const QUIET = {
  OPENCODE_DISABLE_AUTOUPDATE: '1',
  OPENCODE_DISABLE_MODELS_FETCH: '1',
  OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
  OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
};

export const opencode: AgentCli = {
  name: 'opencode',
  // It reports a tool call only once that has ended.
  reportsTools: false,
  login: {
    providers: providersOf,
    traces: ['.local/share/opencode/auth.json'],
    variables: ['OPENCODE_CONFIG'],
    hosts: [...COMMON_HOSTS, 'opencode.ai', 'models.dev', 'chatgpt.com', 'auth.openai.com'],
  },
  subcommand: 'run',
  spellings: [
    ['--model', '-m'],
    ['--output-format', '--format'],
  ],
  yolo: '--auto',
  flags: ({ effort }) => [
    ['--format', 'json'],
    // Without a title it asks a model for one.
    ['--title', 'lemming'],
    effort && ['--variant', effort === 'ultra' ? 'max' : effort],
  ],
  environment({ model }, login) {
    if (login.kind !== 'api-key') return undefined;
    const { provider } = login.key;
    const options = {
      baseURL: `{env:LEMMING_MODEL_URL}${API_PATH[provider]}`,
      apiKey: '{env:LEMMING_TOKEN}',
    };
    // Naming the model lets it use one that its built-in list lacks.
    const models = model ? { [model.slice(model.indexOf('/') + 1)]: {} } : {};
    const config = {
      share: 'disabled',
      enabled_providers: [provider],
      provider: { [provider]: { options, models } },
    };
    return {
      env: { ...QUIET, LEMMING_MODEL_URL: MODEL_URL, OPENCODE_CONFIG_CONTENT: JSON.stringify(config) },
    };
  },
  parser: opencodeParser,
};

const count = z.number().catch(0);
const event = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), part: z.object({ text: z.string() }) }),
  z.object({
    type: z.literal('tool_use'),
    part: z.object({
      tool: z.string(),
      callID: z.string(),
      state: z.object({
        input: z.record(z.string(), z.unknown()).optional(),
        output: z.string().catch(''),
        error: z.string().optional(),
      }),
    }),
  }),
  z.object({
    type: z.literal('step_finish'),
    part: z.object({
      reason: z.string().optional(),
      cost: count,
      tokens: z.object({
        input: count,
        output: count,
        reasoning: count,
        cache: z.object({ read: count, write: count }),
      }),
    }),
  }),
  z.object({
    type: z.literal('error'),
    error: z.object({
      name: z.string(),
      data: z
        .object({
          message: z.string(),
          statusCode: z.number(),
          responseHeaders: z.record(z.string(), z.string()),
          responseBody: z.string(),
        })
        .partial()
        .catch({}),
    }),
  }),
]);

function opencodeParser(ourFlags: boolean): Parser {
  let total = NO_USAGE;
  let last = '';

  function read(line: z.infer<typeof event>): Reading[] {
    switch (line.type) {
      case 'text':
        last = line.part.text;
        return [{ type: 'text', text: last }];
      case 'tool_use': {
        const { tool: name, callID: id, state } = line.part;
        const input = toolInput(state.input);
        if (state.error?.startsWith('The user rejected permission')) {
          return [
            { type: 'trouble', kind: 'permission', message: oneLine(`${name} needs permission: ${input}`) },
          ];
        }
        return [
          { type: 'tool-call', id, name, input },
          { type: 'tool-result', id, output: state.error ?? state.output, failed: state.error !== undefined },
        ];
      }
      case 'step_finish': {
        const { tokens, cost, reason } = line.part;
        const { read: cached, write } = tokens.cache;
        // It gives 0 for a model whose price it does not know.
        total = addUsage(total, {
          input: tokens.input + cached + write,
          output: tokens.output + tokens.reasoning,
          cached,
          cost: cost || undefined,
        });
        const usage: Reading = { type: 'usage', usage: total };
        return reason === 'stop' ? [usage, { type: 'final', text: last }] : [usage];
      }
      case 'error': {
        const { name, data } = line.error;
        const detail = `${name} ${data.responseBody ?? ''}`;
        return [
          troubleOf({
            message: data.message ?? name,
            status: data.statusCode,
            headers: data.responseHeaders,
            detail,
          }),
        ];
      }
    }
  }

  return jsonLines(event, read, ourFlags);
}
