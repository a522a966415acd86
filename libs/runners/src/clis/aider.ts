import { IN_SANDBOX } from '@lemming/queue/job.js';
import { keyVariable, type ProviderName } from '../credentials/providers.js';
import type { Trouble } from '../events.js';
import { troubleOf } from '../reading/failure.js';
import type { Parser, Reading } from '../reading/reader.js';
import { type AgentCli, MODEL_URL } from './agent-cli.js';
import { COMMON_HOSTS, providersOf } from './model-provider.js';

const BASE_URL: Readonly<Record<ProviderName, Record<string, string>>> = {
  anthropic: { ANTHROPIC_API_BASE: MODEL_URL },
  openai: { OPENAI_API_BASE: MODEL_URL },
  google: { GEMINI_API_BASE: `${MODEL_URL}/v1beta` },
};

export const aider: AgentCli = {
  name: 'aider',
  reportsTools: false,
  login: {
    providers: providersOf,
    traces: ['.aider.conf.yml', '.aider/oauth-keys.env'],
    variables: [],
    hosts: COMMON_HOSTS,
  },
  spellings: [['--yes-always', '--yes']],
  yolo: '--yes-always',
  flags: ({ effort }) => [
    ['--no-pretty'],
    ['--no-fancy-input'],
    // While it streams, it guesses at tokens and cost.
    ['--no-stream'],
    // It would pay for a summary of a conversation that is about to end.
    ['--max-chat-history-tokens', '100000000'],
    ['--no-check-update'],
    ['--no-show-release-notes'],
    ['--no-show-model-warnings'],
    ['--no-analytics'],
    ['--no-detect-urls'],
    // It would leave its commits and its history in the change.
    ['--no-auto-commits'],
    ['--no-dirty-commits'],
    ['--no-gitignore'],
    ['--chat-history-file', `${IN_SANDBOX.home}/aider-chat.md`],
    ['--input-history-file', `${IN_SANDBOX.home}/aider-input`],
    effort && ['--reasoning-effort', effort === 'ultra' ? 'high' : effort],
  ],
  promptArguments: () => ['--message-file', IN_SANDBOX.promptFile],
  environment: ({ token }, login) => ({
    env: {
      PYTHONUNBUFFERED: '1',
      // It wraps its lines even when it is not on a terminal.
      COLUMNS: '10000',
      LITELLM_LOCAL_MODEL_COST_MAP: 'True',
      ...(login.kind === 'api-key' && {
        [keyVariable(login.key.provider)]: token,
        ...BASE_URL[login.key.provider],
      }),
    },
  }),
  parser: aiderParser,
};

/**
 * aider prints only prose, and runs no command unless a person agrees. So it cannot call `lemming`, and an edit that
 * it applied counts as its request to complete.
 */
function aiderParser(): Parser {
  let edited = false;
  let error: Trouble | undefined;
  return {
    line(_stream, text): Reading[] {
      if (text.startsWith('Applied edit to ')) edited = true;
      if (/^litellm\.\w+Error: /.test(text)) error = troubleOf({ message: text });
      if (/^Model \S+ has hit a token limit!$/.test(text))
        error = { type: 'trouble', kind: 'overflow', message: text };
      // This line follows each answer, so an error before it was mended, or was the model's own text.
      if (text.startsWith('Tokens: ')) error = undefined;
      const [, cost] = /^(?:Tokens: .*)?Cost: \$[\d.]+ message, \$(\d+\.\d+) session\.$/.exec(text) ?? [];
      const shown: Reading = { type: 'text', text };
      return cost
        ? [shown, { type: 'usage', usage: { input: 0, output: 0, cached: 0, cost: Number(cost) } }]
        : [shown];
    },
    exit(code) {
      if (error) return [error];
      return code === 0 && edited ? [{ type: 'declared', done: true }] : [];
    },
  };
}
