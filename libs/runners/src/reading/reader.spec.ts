import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { jest } from '@jest/globals';
import type { ModelNotice } from '@lemming/queue/job.js';
import fc from 'fast-check';
import { operatorWith, planOf } from '../../../../test/support/runner-plan.js';
import { RESETS_AT } from '../../../../test/support/sample-cases.js';
import { type AgentEvent, agentEventSchema } from '../events.js';

/** Made by test/support/record-samples.ts. */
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

const linesOf = (cli: string, name: string) =>
  readFileSync(join(SAMPLES, `${cli}-${name}.txt`), 'utf8')
    .trim()
    .split('\n');

async function replay(cli: string, name: string) {
  const reader = await readerOf(cli);
  return [...linesOf(cli, name).flatMap((line) => reader.line('stdout', line)), ...reader.exit(0)];
}

function response(status: number, error: object = {}, headers: Record<string, string> = {}): ModelNotice {
  return { kind: 'model', status, headers, body: JSON.stringify({ error: { message: 'No.', ...error } }) };
}

describe("a CLI's recorded output", () => {
  it.each([
    ['claude', { cost: expect.any(Number) }],
    ['codex', {}],
    ['gemini', {}],
    ['opencode', { cost: expect.any(Number) }],
  ])('becomes the common events for %s', async (cli, cost) => {
    const usage = { input: 2000, output: 100, cached: 600, ...cost };
    const events = await replay(cli, 'success');
    expect(events.filter(({ type }) => type !== 'usage')).toMatchObject([
      { type: 'tool-call', input: expect.stringContaining('echo hello > made.txt') },
      { type: 'tool-result', output: expect.stringMatching(/^hello\b/), failed: false },
      { type: 'text', text: 'All done.' },
      { type: 'final', text: 'All done.' },
    ]);
    expect(events.findLast(({ type }) => type === 'usage')).toEqual({ type: 'usage', usage });
  });

  it.each([
    ['claude', 'bad-key', 'auth', undefined],
    ['claude', 'signed-out', 'auth', undefined],
    ['claude', 'no-credit', 'credit', undefined],
    ['claude', 'usage-limit', 'limit', RESETS_AT],
    ['claude', 'rate-limit', 'limit', undefined],
    ['claude', 'overloaded', 'provider', undefined],
    ['claude', 'overflow', 'overflow', undefined],
    ['claude', 'permission', 'permission', undefined],
    ['codex', 'bad-key', 'auth', undefined],
    ['codex', 'no-credit', 'credit', undefined],
    ['codex', 'usage-limit', 'limit', RESETS_AT + 60],
    ['codex', 'overloaded', 'provider', undefined],
    ['codex', 'overflow', 'overflow', undefined],
    ['gemini', 'bad-key', 'auth', undefined],
    ['gemini', 'usage-limit', 'limit', undefined],
    ['gemini', 'overflow', 'overflow', undefined],
    ['opencode', 'bad-key', 'auth', undefined],
    ['opencode', 'no-credit', 'credit', undefined],
    ['opencode', 'rate-limit', 'limit', NOW + 2],
    ['opencode', 'overloaded', 'provider', undefined],
    ['opencode', 'overflow', 'overflow', undefined],
    ['aider', 'bad-key', 'auth', undefined],
    ['aider', 'no-credit', 'credit', undefined],
    ['aider', 'rate-limit', 'limit', undefined],
    ['aider', 'overloaded', 'provider', undefined],
    ['aider', 'overflow', 'overflow', undefined],
  ])('for %s %s is one trouble of kind %s', async (cli, name, kind, resets_at) => {
    const events = await replay(cli, name);
    expect(troubles(events)).toEqual([{ type: 'trouble', kind, resets_at, message: expect.any(String) }]);
    expect(events).not.toContainEqual(expect.objectContaining({ type: 'final' }));
  });

  it.each([
    ['claude', 'recovers'],
    ['claude', 'over-budget'],
    ['codex', 'unknown-model'],
    ['codex', 'tool-fails'],
  ])('for %s %s is no trouble', async (cli, name) => {
    const events = await replay(cli, name);
    expect(troubles(events)).toEqual([]);
    expect(events.at(-1)?.type).toBe('final');
  });

  it('gives the structured result', async () => {
    expect((await replay('claude', 'schema')).at(-1)).toMatchObject({ structured: { status: 'done' } });
  });

  it.each(['claude', 'codex', 'gemini', 'opencode'])(
    'from %s is no trouble when the model or a tool only talks of it',
    async (cli) => {
      const prose =
        'Not logged in. Usage limit reached, status 429, try again at 7:34 PM. Credit balance is too low';
      const reader = await readerOf(cli);
      const events = linesOf(cli, 'success').flatMap((line) =>
        reader.line('stdout', line.replace(/All done\.|hello/g, prose)),
      );
      expect(events.at(-1)).toMatchObject({ type: 'final', text: prose });
      expect(troubles(events)).toEqual([]);
    },
  );

  it('gives only valid events, whichever field is damaged or line is cut', async () => {
    const lines = readdirSync(SAMPLES).flatMap((file) =>
      readFileSync(join(SAMPLES, file), 'utf8')
        .trim()
        .split('\n')
        .filter((line) => line.startsWith('{"'))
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
    for (const line of linesOf('codex', 'success')) done.line('stdout', line);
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

  it('declares for aider only if it applied an edit, and reads its cost', async () => {
    const edited = await replay('aider', 'success');
    expect(edited.at(-1)).toEqual({ type: 'declared', done: true });
    expect(edited.find((event) => event.type === 'usage')?.usage.cost).toBeGreaterThan(0);
    expect((await replay('aider', 'no-edit')).map(({ type }) => type)).not.toContain('declared');
  });

  it("takes a time that codex gives with no date for today's", async () => {
    const error = { message: 'You’ve hit your usage limit. Try later, or try again at 7:34 PM.' };
    const events = (await readerOf('codex')).line('stdout', JSON.stringify({ type: 'turn.failed', error }));
    expect(events).toMatchObject([{ kind: 'limit', resets_at: Date.parse('2027-01-02T19:35Z') / 1000 }]);
  });

  it('gives the time at which the quota of agy resets', async () => {
    const result = { status: 'ERROR', error: 'Individual quota reached. Resets in 146h14m2s' };
    const events = (await readerOf('./agy')).line('stdout', JSON.stringify({ event: 'result', result }));
    expect(events).toMatchObject([{ kind: 'limit', resets_at: NOW + 526_442 }]);
  });
});
