import { claudeToken } from '../credentials/claude-token.js';
import { ownUrl } from '../credentials/providers.js';
import { type AgentCli, MODEL_URL } from './agent-cli.js';
import { claudeParser } from './claude-events.js';

export const claude: AgentCli = {
  name: 'claude',
  reportsTools: true,
  login: {
    providers: () => ['anthropic'],
    subscription: claudeToken,
    traces: ['.claude/.credentials.json', '.claude.json'],
    variables: ['CLAUDE_CONFIG_DIR'],
    hosts: ['api.anthropic.com', 'platform.claude.com', 'console.anthropic.com', 'claude.ai'],
  },
  spellings: [
    ['--print', '-p'],
    ['--dangerously-skip-permissions', '--permission-mode'],
  ],
  yolo: '--dangerously-skip-permissions',
  flags: ({ effort, maxCost, resultSchema }) => [
    ['--print'],
    ['--output-format', 'stream-json'],
    ['--verbose'],
    ['--no-session-persistence'],
    // A project's settings could name another key, and so bill another account.
    ['--setting-sources', 'user'],
    effort && ['--effort', effort === 'ultra' ? 'max' : effort],
    maxCost !== undefined && ['--max-budget-usd', Math.max(maxCost, 0.0001).toFixed(4)],
    resultSchema && ['--json-schema', JSON.stringify({ ...resultSchema, $schema: undefined })],
  ],
  environment({ token, operator }, login) {
    const url = login.kind === 'api-key' ? MODEL_URL : ownUrl('anthropic', operator);
    return {
      env: {
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        DISABLE_AUTOUPDATER: '1',
        ...(url && { ANTHROPIC_BASE_URL: url }),
        ...(login.kind === 'api-key' && { ANTHROPIC_API_KEY: token }),
      },
    };
  },
  parser: claudeParser,
};
