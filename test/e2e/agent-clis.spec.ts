import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { readText } from '@lemming/base/files.js';
import type { Operator } from '@lemming/base/operator.js';
import type { Executor } from '@lemming/queue/job.js';
import type { AgentEvent } from '@lemming/runners/events.js';
import type { RunnerRequest } from '@lemming/runners/runner.js';
import { createExecutor } from '@lemming/sandbox/executor.js';
import { agentFeed } from '@lemming/engine/jobs/agent-feed.js';
import * as z from 'zod';
import { removeLeftovers } from '../support/engine.js';
import { jobBench } from '../support/job-bench.js';
import { serveOnLoopback } from '../support/loopback.js';
import { commands, type ModelServer, type Script, startModelServer } from '../support/model-server.js';
import { TOKENS } from '../support/model-server/dialect.js';
import { describeWith } from '../support/needs.js';
import { JOB_TOKEN, operatorWith, planOf } from '../support/runner-plan.js';
import { AIDER_EDIT } from '../support/sample-cases.js';
import { scratch } from '../support/scratch.js';

/** The other three need an image of their own, which takes minutes to build. */
const ALL = Boolean(process.env.LEMMING_TEST_EVERY_CLI);
const AGENTS = ALL ? 'claude,codex,gemini,opencode,aider' : 'claude,codex';
const WITH_TOOLS = [
  'claude',
  'codex',
  ...(ALL ? ['gemini --model gemini-3.8-flash', 'opencode', 'opencode -m openai/gpt-5'] : []),
];
const EVERY = [...WITH_TOOLS, ...(ALL ? ['aider --model sonnet'] : [])];
const BIG_PROMPT = `Start.\n${'A "quoted" line, it\'s $HOME, `é` 日本語\n'.repeat(7000)}End.`;

describeWith(['docker'], `the real agent CLIs in Docker (${AGENTS})`, () => {
  const start = jobBench();
  let script: Script;
  let model: ModelServer;
  let operator: Operator;
  let executor: Executor;
  const operatorOf = (env: Record<string, string>) => {
    const { DOCKER_HOST, LEMMING_BUILD_NETWORK } = process.env;
    return operatorWith({ DOCKER_HOST, LEMMING_BUILD_NETWORK, LEMMING_AGENTS: AGENTS, ...env });
  };

  beforeAll(async () => {
    model = await startModelServer((request) => script(request));
    operator = operatorOf(model.env);
    executor = await createExecutor(operator);
    await executor.preflight(() => undefined);
  }, 1_800_000);

  beforeEach(() => void (model.requests.length = 0));

  afterAll(async () => {
    await Promise.all([executor.close(), model.close()]);
    await removeLeftovers(operator.home);
  });

  /** One attempt, stopped at its first trouble as the loop would. */
  async function attempt(command: string, fields: Partial<RunnerRequest> = {}) {
    const { launch, gateway, secrets, reader, ...plan } = await planOf(command, { operator, ...fields });
    const events: AgentEvent[] = [];
    const feed = agentFeed(reader, (event) => events.push(event) && event.type === 'trouble' && run.stop());
    const run = start(
      executor,
      {
        launch,
        secrets,
        token: JOB_TOKEN,
        gateway: { network: 'none', allowHosts: [`127.0.0.1:${model.port}`], ...gateway, runnerHosts: [] },
      },
      { output: async (stream, chunk) => feed.output(stream, chunk), notice: feed.notice },
    );
    const result = await run.result;
    await feed.end(result.kind === 'exited' ? result.code : undefined);
    await plan.finish(result.files ?? {});
    return {
      ...run,
      result,
      events,
      last: (type: AgentEvent['type']) => events.findLast((event) => event.type === type),
    };
  }

  it.each(WITH_TOOLS)('%s gets a 300 KB prompt whole, works, and never holds the key', async (command) => {
    script = commands(() => [
      '{ env; cat /proc/*/environ; grep -rs made-up "$HOME"; command -v lemming; } > seen.txt; echo looked',
    ]);
    const run = await attempt(command, { prompt: BIG_PROMPT, effort: 'high' });
    expect(run.result).toMatchObject({ kind: 'exited', code: 0 });
    expect(Buffer.byteLength(BIG_PROMPT)).toBeGreaterThan(300_000);
    expect(model.requests[0]?.prompt.includes(BIG_PROMPT)).toBe(true);
    expect(run.savedPaths()).toEqual(['README.md', 'seen.txt']);
    expect(run.file('seen.txt').toString()).toMatch(/\/lemming\n$/);
    expect(run.file('seen.txt').includes(model.key)).toBe(false);
    expect(run.last('tool-result')).toMatchObject({
      output: expect.stringContaining('looked'),
      failed: false,
    });
    expect(run.last('final')).toMatchObject({ text: 'All done.' });
    expect(run.last('usage')).toMatchObject({
      usage: { input: 2 * TOKENS.input, output: 2 * TOKENS.output, cached: 2 * TOKENS.cached },
    });
    expect(run.last('trouble')).toBeUndefined();
  });

  it.each(EVERY)('%s is stopped at a usage limit, and the reset time is kept', async (command) => {
    script = () => ({ fail: 429, headers: { 'retry-after': 'Fri, 01 Jan 2100 00:00:00 GMT' } });
    const run = await attempt(command);
    expect(run.last('trouble')).toMatchObject({ kind: 'limit', resets_at: Date.UTC(2100, 0) / 1000 });
  });

  it.each(EVERY)('%s is stopped at a wrong key, and the variable is named', async (command) => {
    const wrong = operatorOf({
      ...model.env,
      ANTHROPIC_API_KEY: 'wrong',
      OPENAI_API_KEY: 'wrong',
      GEMINI_API_KEY: 'wrong',
    });
    const run = await attempt(command, { operator: wrong });
    expect(run.last('trouble')).toMatchObject({
      kind: 'auth',
      message: expect.stringMatching(/Check \w+_API_KEY/),
    });
  });

  it('claude gets its subscription token as it is, and not the key that is also set', async () => {
    script = commands(() => ['env > seen.txt; echo "$CLAUDE_CODE_OAUTH_TOKEN"']);
    const both = operatorOf({
      ...model.env,
      CLAUDE_CODE_OAUTH_TOKEN: model.key,
      ANTHROPIC_API_KEY: 'stray-key',
    });
    const run = await attempt('claude', { operator: both });
    expect(run.last('final')).toMatchObject({ text: 'All done.' });
    expect(model.requests[0]?.headers).toMatchObject({ authorization: `Bearer ${model.key}` });
    expect(JSON.stringify(model.requests) + run.file('seen.txt').toString()).not.toContain('stray-key');
    expect(JSON.stringify(run.events)).not.toContain(model.key);
  });

  it('claude gives a structured result', async () => {
    script = () => ({ tool: 'StructuredOutput', input: { answer: 42 } });
    const resultSchema = z.toJSONSchema(z.object({ answer: z.int() }));
    expect((await attempt('claude', { resultSchema })).last('final')).toMatchObject({
      structured: { answer: 42 },
    });
  });

  it('claude stops itself when the money is spent', async () => {
    script = () => ({ run: 'true' });
    const run = await attempt('claude', { maxCost: 0.01 });
    expect(run.events.findLast((event) => event.type === 'usage')?.usage.cost).toBeGreaterThanOrEqual(0.01);
  });

  it('claude under --no-yolo shows the request that nobody can grant', async () => {
    script = commands(() => ['echo x > made.txt']);
    const run = await attempt('claude', { yolo: false });
    expect(run.last('trouble')).toMatchObject({
      kind: 'permission',
      message: expect.stringContaining('echo x > made.txt'),
    });
    expect(run.savedPaths()).toEqual(['README.md']);
  });

  it('a custom command finds a prompt that no argument can hold in its file', async () => {
    const run = await attempt(`sh -c 'cp "$LEMMING_PROMPT_FILE" prompt.txt; cat; echo "$0"'`, {
      prompt: BIG_PROMPT,
    });
    expect(run.file('prompt.txt').toString() === BIG_PROMPT).toBe(true);
    expect(run.last('text')).toMatchObject({ text: expect.stringMatching(/Read all of the file \/\S+/) });
  });

  it("codex's login, which each use rotates, survives two attempts at once and a third", async () => {
    const jwt = (claims: object) =>
      `e30.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.made-up`;
    const id_token = jwt({
      'https://api.openai.com/auth': {
        chatgpt_account_id: 'one',
        chatgpt_user_id: 'someone',
        chatgpt_plan_type: 'plus',
      },
    });
    const access_token = jwt({ exp: Date.UTC(2100, 0) / 1000 });
    let issued = 0;
    const issuer = await serveOnLoopback((request, response) => {
      void text(request).then((body) => {
        if (!body.includes(`single-use-${issued}"`)) return response.writeHead(401).end('{}');
        return response.end(
          JSON.stringify({ id_token, access_token, refresh_token: `single-use-${++issued}` }),
        );
      });
    });
    let answered = 0;
    // Each attempt is turned away until it has refreshed.
    const afterRefresh: Script = () => (issued > answered ? { say: `Answer ${++answered}.` } : { fail: 401 });
    const provider = await startModelServer(afterRefresh, { key: access_token });
    const tokens = { id_token, access_token, refresh_token: 'single-use-0', account_id: 'one' };
    const service = operatorOf({
      LEMMING_HOME: scratch({ 'codex/auth.json': JSON.stringify({ tokens, last_refresh: new Date() }) }),
      OPENAI_API_KEY: 'stray-key',
    });
    const ownProvider = `{name="own",base_url="${provider.url}/v1",requires_openai_auth=true}`;
    const use = async () => {
      const args = [
        'model_provider=own',
        `model_providers.own=${ownProvider}`,
        `chatgpt_base_url=${provider.url}`,
      ].flatMap((setting) => ['-c', setting]);
      const plan = await planOf('codex', { operator: service, args });
      const result = await start(executor, {
        launch: { ...plan.launch, env: { ...plan.launch.env, CODEX_REFRESH_TOKEN_URL_OVERRIDE: issuer.url } },
        gateway: {
          network: 'none',
          allowHosts: [issuer, provider].map(({ port }) => `127.0.0.1:${port}`),
          runnerHosts: [],
        },
      }).result;
      await plan.finish(result.files ?? {});
      return result;
    };
    const results = [...(await Promise.all([use(), use()])), await use()];
    await provider.close();
    expect(results).toMatchObject([{ code: 0 }, { code: 0 }, { code: 0 }]);
    expect(readText(join(service.home, 'codex/auth.json'))).toContain('"single-use-3"');
  });

  if (ALL) {
    it.each([
      'aider --model sonnet',
      'aider --model gpt-4o',
      'aider --model gemini/gemini-2.5-pro --edit-format diff',
    ])('%s edits, leaves none of its own files, and is declared done', async (command) => {
      script = () => ({ say: AIDER_EDIT });
      const run = await attempt(command, { prompt: BIG_PROMPT });
      expect(model.requests[0]?.prompt.includes(BIG_PROMPT)).toBe(true);
      expect(run.savedPaths()).toEqual(['README.md', 'made.txt']);
      expect(run.last('declared')).toEqual({ type: 'declared', done: true });
      expect(run.last('usage')).toMatchObject({ usage: { input: TOKENS.input, cost: expect.any(Number) } });
    });
  }
});
