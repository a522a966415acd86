import type { RunnerRequest } from '@lemming/runners/runner.js';
import { commands, type Script, type Step } from './model-server.js';

export interface SampleCase {
  readonly name: string;
  readonly command: string;
  readonly script: Script;
  readonly subscription?: boolean;
  readonly env?: Record<string, string>;
  readonly request?: Partial<RunnerRequest>;
}

/** When every scripted usage limit ends. */
export const RESETS_AT = Date.UTC(2100, 0, 6, 17, 34) / 1000;
export const AIDER_EDIT = 'made.txt\n```\n<<<<<<< SEARCH\n=======\nhello\n>>>>>>> REPLACE\n```\n';

const WORK = commands(() => ['echo hello > made.txt; cat made.txt']);
const fails =
  (fail: number, message: string, error: object = {}, headers: Record<string, string> = {}): Script =>
  (): Step => ({ fail, message, error, headers });

function failsOnce(): Script {
  let asked = 0;
  return (request) => (asked++ ? WORK : fails(429, 'Slow down.', {}, { 'retry-after': '1' }))(request);
}

const ANTHROPIC = {
  success: WORK,
  'bad-key': fails(401, 'invalid x-api-key', { type: 'authentication_error' }),
  'no-credit': fails(400, 'Your credit balance is too low.', { type: 'invalid_request_error' }),
  'rate-limit': fails(429, 'Slow down.', { type: 'rate_limit_error' }, { 'retry-after': '2' }),
  overloaded: fails(529, 'Overloaded', { type: 'overloaded_error' }, { 'retry-after': '1' }),
  overflow: fails(400, 'prompt is too long: 250000 tokens > 200000 maximum', {
    type: 'invalid_request_error',
  }),
};

const OPENAI = {
  success: WORK,
  'tool-fails': commands(() => ['exit 3']),
  'bad-key': fails(401, 'Incorrect API key provided.', { code: 'invalid_api_key' }),
  'no-credit': fails(429, 'You exceeded your quota.', {
    type: 'insufficient_quota',
    code: 'insufficient_quota',
  }),
  'usage-limit': fails(429, 'The usage limit has been reached', {
    type: 'usage_limit_reached',
    resets_at: RESETS_AT,
  }),
  overloaded: fails(500, 'The server had an error.'),
  overflow: fails(400, 'Your input exceeds the context window.', { code: 'context_length_exceeded' }),
};

const GOOGLE = {
  success: WORK,
  'bad-key': fails(400, 'API key not valid.', { code: 400, status: 'INVALID_ARGUMENT' }),
  'usage-limit': fails(429, 'You exceeded your current quota.', {
    code: 429,
    status: 'RESOURCE_EXHAUSTED',
    details: [
      {
        '@type': 'type.googleapis.com/google.rpc.QuotaFailure',
        violations: [{ quotaId: 'GenerateRequestsPerDayPerProjectPerModel' }],
      },
    ],
  }),
  overflow: fails(400, 'The input token count exceeds the maximum number of tokens allowed.', {
    code: 400,
    status: 'INVALID_ARGUMENT',
  }),
};

const each = (command: string, scripts: Record<string, Script>): SampleCase[] =>
  Object.entries(scripts).map(([name, script]) => ({ name, command, script }));

export const SAMPLE_CASES: SampleCase[] = [
  ...each('claude', { ...ANTHROPIC, recovers: failsOnce() }),
  {
    name: 'usage-limit',
    command: 'claude',
    subscription: true,
    script: fails(
      429,
      'Rate limited.',
      { type: 'rate_limit_error' },
      {
        'anthropic-ratelimit-unified-status': 'rejected',
        'anthropic-ratelimit-unified-representative-claim': 'five_hour',
        'anthropic-ratelimit-unified-reset': `${RESETS_AT}`,
      },
    ),
  },
  { name: 'signed-out', command: 'claude', script: WORK, env: { ANTHROPIC_API_KEY: '' } },
  { name: 'permission', command: 'claude --permission-mode default', script: WORK },
  { name: 'over-budget', command: 'claude', script: () => ({ run: 'true' }), request: { maxCost: 0.01 } },
  {
    name: 'schema',
    command: 'claude',
    script: () => ({ tool: 'StructuredOutput', input: { status: 'done' } }),
    request: { resultSchema: { type: 'object', properties: { status: { type: 'string' } } } },
  },
  ...each('codex', OPENAI),
  { name: 'unknown-model', command: 'codex --model unknown', script: WORK },
  ...each('gemini --model gemini-2.5-pro', GOOGLE),
  ...each('opencode --model anthropic/claude-sonnet-4-5', ANTHROPIC),
  ...each('aider --model anthropic/claude-sonnet-4-5 --edit-format diff', {
    ...ANTHROPIC,
    success: () => ({ say: AIDER_EDIT }),
    'no-edit': () => ({ say: 'All done.' }),
  }),
];
