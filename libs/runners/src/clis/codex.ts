import * as z from 'zod';
import { codexLogin } from '../credentials/codex-login.js';
import { troubleOf } from '../reading/failure.js';
import { jsonLines } from '../reading/json-lines.js';
import type { Parser, Reading } from '../reading/reader.js';
import { type AgentCli, MODEL_URL } from './agent-cli.js';

const QUIET = `check_for_update_on_startup = false
cli_auth_credentials_store = "file"
analytics.enabled = false
feedback.enabled = false
features.plugins = false
features.apps = false
`;

/** codex ignores OPENAI_BASE_URL, and its built-in provider tries a WebSocket first. */
const THROUGH_GATEWAY = `model_provider = "lemming"
[model_providers.lemming]
name = "lemming"
base_url = "${MODEL_URL}"
env_key = "LEMMING_TOKEN"
wire_api = "responses"
`;

export const codex: AgentCli = {
  name: 'codex',
  reportsTools: true,
  login: {
    providers: () => ['openai'],
    subscription: codexLogin,
    traces: ['.codex/auth.json', '.codex/config.toml'],
    variables: ['CODEX_HOME'],
    hosts: ['chatgpt.com', 'auth.openai.com', 'api.openai.com'],
  },
  subcommand: 'exec',
  spellings: [
    ['--model', '-m'],
    ['--dangerously-bypass-approvals-and-sandbox', '--yolo', '--sandbox', '-s'],
  ],
  yolo: '--dangerously-bypass-approvals-and-sandbox',
  flags: ({ effort }) => [
    ['--json'],
    ['--skip-git-repo-check'],
    ['--ephemeral'],
    effort && [`--config=model_reasoning_effort=${effort === 'ultra' ? 'xhigh' : effort}`],
  ],
  environment: (_request, { kind }) => ({
    // It states the end of a limit in local time, with no zone.
    env: { TZ: 'UTC' },
    files:
      kind === 'host-login'
        ? undefined
        : { '.codex/config.toml': kind === 'api-key' ? QUIET + THROUGH_GATEWAY : QUIET },
  }),
  parser: codexParser,
};

const count = z.number().catch(0);
const item = z.looseObject({
  id: z.string(),
  type: z.string(),
  text: z.string().catch(''),
  command: z.string().optional(),
  aggregated_output: z.string().catch(''),
  status: z.string().optional(),
});

const event = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['item.started', 'item.completed']), item }),
  z.object({ type: z.literal('error'), message: z.string() }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
  z.object({
    type: z.literal('turn.completed'),
    usage: z.object({ input_tokens: count, cached_input_tokens: count, output_tokens: count }),
  }),
]);

const TOOLS = new Set(['command_execution', 'file_change', 'mcp_tool_call', 'web_search']);

function codexParser(ourFlags: boolean): Parser {
  const open = new Set<string>();
  let last = '';

  function readItem(done: boolean, fields: z.infer<typeof item>): Reading[] {
    const { id, type, text, command, aggregated_output: output, status, ...rest } = fields;
    if (type === 'agent_message' && done) {
      last = text;
      return [{ type: 'text', text }];
    }
    if (!TOOLS.has(type)) return [];
    const call: Reading = { type: 'tool-call', id, name: type, input: command ?? JSON.stringify(rest) };
    if (!done) {
      open.add(id);
      return [call];
    }
    const result: Reading = {
      type: 'tool-result',
      id,
      output,
      failed: status === 'failed' || status === 'declined',
    };
    return open.delete(id) ? [result] : [call, result];
  }

  function read(line: z.infer<typeof event>): Reading[] {
    switch (line.type) {
      case 'item.started':
      case 'item.completed':
        return readItem(line.type === 'item.completed', line.item);
      case 'error':
        // Other errors are either harmless or repeated by `turn.failed`.
        return line.message.startsWith('Reconnecting') ? [{ type: 'retry', trouble: troubleOf(line) }] : [];
      case 'turn.failed':
        return [troubleOf(line.error)];
      case 'turn.completed': {
        const { input_tokens: input, output_tokens: output, cached_input_tokens: cached } = line.usage;
        return [
          { type: 'usage', usage: { input, output, cached } },
          { type: 'final', text: last },
        ];
      }
    }
  }

  return jsonLines(event, read, ourFlags);
}
