import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { jest } from '@jest/globals';
import type { ModelNotice } from '@lemming/queue/job.js';
import fc from 'fast-check';
import { operatorWith, planOf } from '../../../../test/support/runner-plan.js';
import { type AgentEvent, agentEventSchema } from '../events.js';

const SAMPLES = join(import.meta.dirname, '../samples');
const NOW = Date.parse('2027-01-02T16:35:00Z') / 1000;
const operator = operatorWith({ ANTHROPIC_API_KEY: 'k', OPENAI_API_KEY: 'k', GEMINI_API_KEY: 'k' });

let clock = NOW;
beforeEach(() => {
  clock = NOW;
  jest.spyOn(Date, 'now').mockImplementation(() => clock * 1000);
});
afterEach(() => jest.restoreAllMocks());

const readerOf = async (command: string) => (await planOf(command, { operator })).reader;
const troubles = (events: AgentEvent[]) => events.filter(({ type }) => type === 'trouble');

function linesOf(cli: string, name: string) {
  const file = readdirSync(SAMPLES).find(
    (found) => found.replace(/-[\d.]+-/, '-') === `${cli}-${name}.jsonl`,
  );
  return readFileSync(join(SAMPLES, file ?? name), 'utf8')
    .trim()
    .split('\n');
}

async function replay(cli: string, name: string) {
  const reader = await readerOf(cli);
  return [...linesOf(cli, name).flatMap((line) => reader.line('stdout', line)), ...reader.exit(0)];
}

function response(status: number, error: object = {}, headers: Record<string, string> = {}): ModelNotice {
  return { kind: 'model', status, headers, body: JSON.stringify({ error: { message: 'No.', ...error } }) };
}

describe("a CLI's recorded output", () => {
  it.each([
    ['claude', 'recommended', { input: 3000, output: 100, cached: 600, cost: 0.00606 }],
    ['codex', 'recommended', { input: 2000, output: 100, cached: 600 }],
    ['gemini', 'success', { input: 2000, output: 100, cached: 600 }],
    ['opencode', 'success', { input: 3000, output: 100, cached: 600, cost: 0.00918 }],
  ])('becomes the common events for %s', async (cli, name, usage) => {
    const events = await replay(cli, name);
    expect(events.filter(({ type }) => type !== 'usage')).toMatchObject([
      { type: 'tool-call', input: expect.stringContaining('echo hello > made.txt') },
      { type: 'tool-result', output: expect.stringMatching(/^hello\n/), failed: false },
      { type: 'text', text: 'All done.' },
      { type: 'final', text: 'All done.' },
    ]);
    expect(events.findLast(({ type }) => type === 'usage')).toEqual({ type: 'usage', usage });
  });

  it.each([
    ['claude', '401', 'auth', undefined],
    ['claude', 'no-credential', 'auth', undefined],
    ['claude', 'credit-low', 'credit', undefined],
    ['claude', 'sublimit-5h', 'limit', 1798918484],
    ['claude', '429-retry-after-45', 'limit', undefined],
    ['claude', '529', 'provider', undefined],
    ['claude', 'context-overflow', 'overflow', undefined],
    ['claude', 'no-skip-permissions', 'permission', undefined],
    ['codex', '401', 'auth', undefined],
    ['codex', 'insufficient-quota', 'credit', undefined],
    ['codex', 'sublimit', 'limit', Date.parse('2027-01-02T19:35Z') / 1000],
    ['codex', 'sublimit-weekly', 'limit', Date.parse('2027-01-06T16:35Z') / 1000],
    ['codex', '429-in-stream', 'limit', NOW + 2],
    ['codex', '500-no-retries', 'provider', undefined],
    ['codex', 'context-overflow', 'overflow', undefined],
    ['gemini', '401', 'auth', undefined],
    ['gemini', 'daily-quota', 'limit', undefined],
    ['gemini', '500', 'provider', undefined],
    ['gemini', 'context-overflow', 'overflow', undefined],
    ['opencode', '401', 'auth', undefined],
    ['opencode', '429-retry-after-2', 'limit', NOW + 2],
    ['opencode', '529', 'provider', undefined],
    ['opencode', 'context-overflow', 'overflow', undefined],
  ])('for %s %s is one trouble of kind %s', async (cli, name, kind, resets_at) => {
    const events = await replay(cli, name);
    expect(troubles(events)).toEqual([{ type: 'trouble', kind, resets_at, message: expect.any(String) }]);
    expect(events).not.toContainEqual(expect.objectContaining({ type: 'final' }));
  });

  it.each([
    ['claude', '429-then-ok'],
    ['claude', 'sublimit-warning'],
    ['claude', 'max-budget'],
    ['codex', 'other-model'],
    ['codex', 'tool-fails'],
  ])('for %s %s is no trouble', async (cli, name) => {
    const events = await replay(cli, name);
    expect(troubles(events)).toEqual([]);
    expect(events.at(-1)?.type).toBe('final');
  });

  it('gives the structured result', async () => {
    expect((await replay('claude', 'schema')).at(-1)).toMatchObject({ structured: { status: 'done' } });
  });

  it.each([
    ['claude', 'recommended'],
    ['codex', 'recommended'],
    ['gemini', 'success'],
    ['opencode', 'success'],
  ])('from %s is no trouble when the model or a tool only talks of it', async (cli, name) => {
    const prose =
      'Not logged in. Usage limit reached, status 429, try again at 7:34 PM. Credit balance is too low';
    const reader = await readerOf(cli);
    const events = linesOf(cli, name).flatMap((line) =>
      reader.line('stdout', line.replace(/All done\.|hello/g, prose)),
    );
    expect(events.at(-1)).toMatchObject({ type: 'final', text: prose });
    expect(troubles(events)).toEqual([]);
  });

  it('gives only valid events, whichever field is damaged or line is cut', async () => {
    const lines = readdirSync(SAMPLES).flatMap((file) =>
      readFileSync(join(SAMPLES, file), 'utf8')
        .trim()
        .split('\n')
        .map((line) => [file.split('-')[0] ?? '', line] as const),
    );
    const check = fc.asyncProperty(
      fc.constantFrom(...lines),
      fc.nat(30),
      fc.jsonValue(),
      async ([cli, line], nth, junk) => {
        let index = 0;
        const damaged = JSON.stringify(JSON.parse(line), (_key, value) => (index++ === nth ? junk : value));
        const reader = await readerOf(cli);
        const events = [damaged, line.slice(0, nth * 9)].flatMap((text) => reader.line('stdout', text));
        for (const event of [...events, ...reader.exit(1)]) agentEventSchema.parse(event);
      },
    );
    await fc.assert(check, { seed: 1, numRuns: 500 });
  });
});

describe("the gateway's view", () => {
  it.each([
    [response(401), 'auth', undefined],
    [response(400, { message: 'API key not valid.' }), 'auth', undefined],
    [response(429, { code: 'insufficient_quota' }), 'credit', undefined],
    [response(429, {}, { 'retry-after': '3600' }), 'limit', NOW + 3600],
    [response(429, {}, { 'retry-after': 'Sat, 02 Jan 2027 17:35:00 GMT' }), 'limit', NOW + 3600],
    [response(429, {}, { 'anthropic-ratelimit-unified-reset': `${NOW + 99}` }), 'limit', NOW + 99],
    [response(429, { resets_at: NOW + 77 }), 'limit', NOW + 77],
    [response(429, { details: [{ retryDelay: '41s' }] }), 'limit', NOW + 41],
    [response(429, { message: 'Try again in 5 days 22 hours 11 minutes.' }), 'limit', NOW + 511_860],
    [response(503, {}, { 'retry-after': '600' }), 'provider', undefined],
  ])('stops the agent at once for response %#', async (notice, kind, resets_at) => {
    const events = (await readerOf('opencode')).modelResponse(notice);
    expect(events).toEqual([{ type: 'trouble', kind, resets_at, message: expect.any(String) }]);
  });

  it('lets a CLI retry briefly, and starts afresh after a success', async () => {
    const reader = await readerOf('codex');
    const after = (seconds: number, status: number) => {
      clock += seconds;
      return reader.modelResponse(response(status));
    };
    expect([after(0, 529), after(10, 429), after(1, 200), after(10, 0), after(10, 0)].flat()).toEqual([]);
    expect(after(10, 0)).toMatchObject([
      { kind: 'provider', message: expect.stringContaining('could not be reached') },
    ]);
  });

  it('reports a failure after which the CLI exited 0, but not one after its final message', async () => {
    const [quiet, done] = await Promise.all([readerOf('codex'), readerOf('codex')]);
    for (const line of linesOf('codex', 'recommended')) done.line('stdout', line);
    for (const reader of [quiet, done]) reader.modelResponse(response(500));
    expect(quiet.exit(0)).toMatchObject([{ kind: 'provider' }]);
    expect(done.exit(0)).toEqual([]);
  });

  it('counts tokens while the agent runs, and leaves the cost unknown', async () => {
    const reader = await readerOf('codex');
    const notice: ModelNotice = { kind: 'model', status: 200, tokens: { input: 10, output: 2, cached: 1 } };
    reader.modelResponse(notice);
    expect(reader.modelResponse(notice)).toStrictEqual([
      { type: 'usage', usage: { input: 20, output: 4, cached: 2 } },
    ]);
  });
});

describe('plain output', () => {
  it("shows a sign-in prompt, with the remedy, only where it is the CLI's own", async () => {
    const line =
      'Please visit the following URL to authorize the application: https://example.com/oauth2/auth';
    expect((await readerOf('gemini')).line('stdout', line)).toMatchObject([
      { kind: 'auth', message: expect.stringContaining('GEMINI_API_KEY') },
    ]);
    expect((await readerOf('gemini -o text')).line('stdout', line)).toEqual([{ type: 'text', text: line }]);
  });

  it('shows stderr only if the CLI fails before any event', async () => {
    const reader = await readerOf('claude');
    expect(reader.line('stderr', "error: unknown option '--x'")).toEqual([]);
    expect(reader.exit(1)).toEqual([{ type: 'text', text: "error: unknown option '--x'" }]);
  });

  it('lets a custom command state events, and passes the rest on as text', async () => {
    const reader = await readerOf('./agent');
    const asks = { type: 'trouble', kind: 'permission', message: 'May I?' };
    expect(reader.line('stdout', '{"type":"other"}')).toEqual([{ type: 'text', text: '{"type":"other"}' }]);
    expect(reader.line('stdout', JSON.stringify(asks))).toEqual([asks]);
  });

  it('declares for aider only if it applied an edit', async () => {
    const endOf = async (...lines: string[]) => {
      const reader = await readerOf('aider');
      for (const line of lines) reader.line('stdout', line);
      return reader.exit(0);
    };
    expect(await endOf('Tokens: 1k sent, 50 received.', 'Applied edit to a.txt')).toEqual([
      { type: 'declared', done: true },
    ]);
    expect(await endOf('I am done.', 'Tokens: 1k sent, 50 received.')).toEqual([]);
    expect(await endOf('litellm.AuthenticationError: bad key')).toMatchObject([{ kind: 'auth' }]);
  });

  it('gives the time at which the quota of agy resets', async () => {
    const result = { status: 'ERROR', error: 'Individual quota reached. Resets in 146h14m2s' };
    const events = (await readerOf('./agy')).line('stdout', JSON.stringify({ event: 'result', result }));
    expect(events).toMatchObject([{ kind: 'limit', resets_at: NOW + 526_442 }]);
  });
});
