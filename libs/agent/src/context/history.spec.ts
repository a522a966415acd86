import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { runScripted } from '../../../../test/support/local-agent.js';
import { call, startLocalServer } from '../../../../test/support/local-server.js';
import type { ChatRequest, Message } from '../model/chat.js';
import { Model } from '../model/model.js';
import { History } from './history.js';
import { condenseRules } from './rules.js';

const TASK = 'Which file mentions the heron?';
const letters = 'abcdefghijklmnopqrst'.split('');
const files = Object.fromEntries(
  letters.map((name) => [
    `${name}.txt`,
    `start of ${name}\n${'Some words on a line of the file, and a few more of them.\n'.repeat(190)}`,
  ]),
);
const reads = letters.map((name) => call('read_file', { path: `${name}.txt` }));

describe('compaction inside one task', () => {
  it('reads twenty large files in a 4k window, always with the task and the newest result', async () => {
    const rules = { name: 'AGENTS.md', text: '- Always keep things tidy.\n'.repeat(300), every: 6 };
    const run = await runScripted([...reads, 'None does.'], {
      files,
      rules,
      web: {},
      task: TASK,
      server: { window: 4096 },
    });
    expect(run.answer).toBe('None does.');
    expect(run.summaries.length).toBeGreaterThan(0);
    // The server refused nothing.
    expect(run.traffic).toHaveLength(run.requests.length + run.summaries.length);
    for (const [index, { messages, last, tokens, body }] of run.requests.entries()) {
      expect(messages[1]?.content.startsWith(TASK)).toBe(true);
      expect(tokens + (body.max_tokens ?? 0)).toBeLessThanOrEqual(4096 * 1.03);
      if (index > 0)
        expect(last).toMatch(new RegExp(`^start of ${letters[index - 1]}\\n[^…]{2000,}Go on with offset`));
    }
  });

  it('only adds to the prompt between compactions, so that the cache of the server holds', async () => {
    const run = await runScripted([...reads, 'None does.'], {
      files,
      task: TASK,
      server: { window: 32_768 },
    });
    const sent = run.requests.map(({ messages }) => JSON.stringify(messages).slice(0, -1));
    const breaks = sent.filter((prompt, index) => !prompt.startsWith(sent[index - 1] ?? ''));
    expect(breaks).toHaveLength(run.ran.filter((name) => name === 'compact').length);
    expect(breaks.length).toBeGreaterThan(0);
    expect(breaks.length).toBeLessThan(4);
  });

  it('says so when the window cannot hold the task at all', async () => {
    const run = await runScripted(['Done.'], { server: { window: 512 } });
    expect(run.trouble).toMatchObject({
      kind: 'overflow',
      message: expect.stringContaining('larger window'),
    });
  });

  it('marks a prompt that had to be cut, and says where the rest is', async () => {
    const run = await runScripted(['Done.'], {
      task: `Start. ${'Word. '.repeat(9000)}End.`,
      server: { window: 4096 },
    });
    expect(run.requests[0]?.last).toMatch(/^Start.*left out.*End\..*LEMMING_PROMPT_FILE/s);
  });

  it('fits any history, with the task whole and every result after its call, even when no summary can be had', async () => {
    const { url } = await startLocalServer([], { key: 'not given' });
    const spec = { api: 'openai', id: 'small', window: 4096, nativeTools: true, temperature: 0 } as const;
    const step = fc.array(fc.tuple(fc.nat(6000), fc.nat(6000)), { maxLength: 3 });
    await fc.assert(
      fc.asyncProperty(fc.array(step, { maxLength: 30 }), fc.nat(30), async (steps, before) => {
        const model = new Model({ url }, spec, { signal: new AbortController().signal });
        const groups = steps.map((sizes, n): Message[] => [
          {
            role: 'assistant',
            content: 'Next.',
            calls: sizes.map(([size], k) => ({
              id: `${n}-${k}`,
              name: 'bash',
              args: JSON.stringify({ command: 'x'.repeat(size) }),
            })),
          },
          ...sizes.map(([, size], k): Message => ({
            role: 'tool',
            id: `${n}-${k}`,
            name: 'bash',
            content: 'y'.repeat(size),
          })),
        ]);
        const task: Message = { role: 'user', content: TASK.repeat(50) };
        const history = new History(groups.slice(0, before).flat(), task);
        history.add(...groups.slice(before).flat());
        const request = (): ChatRequest => ({
          system: 'Work.',
          tools: [],
          maxTokens: 2048,
          messages: history.messages,
        });
        await history.compact(model, request(), 'Files changed: none.');

        expect(history.isFull(model, request())).toBe(false);
        expect(history.messages).toContain(task);
        const called = history.messages.flatMap((message) =>
          message.role === 'assistant' ? message.calls.map(({ id }) => id) : [],
        );
        expect(history.messages.flatMap((message) => (message.role === 'tool' ? message.id : []))).toEqual(
          called,
        );
      }),
      { seed: 7, numRuns: 40 },
    );
  });
});

describe('condenseRules', () => {
  const rules =
    '# Title\r\n\r\nThis project draws charts. Never commit keys.\r\n\r\n```sh\r\nmake\r\n```\r\n\r\n1. Tests **must** pass\r\n   - also on Windows\r\n';

  it('keeps the rules, not the headings or the examples', () => {
    expect(condenseRules(rules, 400).split('\n')).toEqual([
      '- This project draws charts.',
      '- Never commit keys.',
      '- Tests **must** pass',
      '- also on Windows',
    ]);
  });

  it('keeps the firmest when not all fit', () => {
    expect(condenseRules(rules, 50)).toBe('- Never commit keys.\n- Tests **must** pass');
  });
});
