import { describe, expect, it } from '@jest/globals';
import * as z from 'zod';
import { runScripted } from '../../../../test/support/local-agent.js';
import { call, type LocalServerOptions, type Step } from '../../../../test/support/local-server.js';

const calls = ['a', 'b'].map((name) => ({
  name: 'write_file',
  args: { path: `${name}.txt`, content: `text of ${name} ✓` },
}));
const json = JSON.stringify({ name: 'write_file', arguments: calls[0]?.args });

describe('overflow', () => {
  // Digits cost three times what the agent first assumes, and it believes in a larger window than there is.
  const files = Object.fromEntries(
    'abcdefgh'.split('').map((name) => [name, '1234567890123456789012345678901234567890\n'.repeat(30)]),
  );
  const reads = Object.keys(files).map((path) => call('read_file', { path }));
  const lmStudio = (error: string): LocalServerOptions => ({
    flavour: 'LM Studio',
    overflow: () => ({ status: 400, error }),
  });
  const llama = (status: number, inStream = false): LocalServerOptions => ({
    overflow: (n_prompt_tokens, n_ctx) => ({
      status,
      inStream,
      error: { message: 'try increasing it', type: 'exceed_context_size_error', n_prompt_tokens, n_ctx },
    }),
  });

  it.each<[string, LocalServerOptions]>([
    ['llama.cpp, as a 400', llama(400)],
    ['llama.cpp, as a 500', llama(500)],
    ['llama.cpp, in the body of a 200', llama(200)],
    ['llama.cpp, inside the stream', llama(200, true)],
    [
      'LM Studio, on tokens to keep',
      lmStudio('The number of tokens to keep from the initial prompt is greater than the context length.'),
    ],
    [
      'LM Studio, on its loaded length',
      lmStudio(
        'Trying to keep the first 5000 tokens when context overflows. The model is loaded with context length of only 4096 tokens.',
      ),
    ],
    ['LM Studio, on the context size', lmStudio('Context size has been exceeded.')],
  ])('compacts and goes on after an error from %s', async (_, server) => {
    const run = await runScripted([...reads, 'Read them all.'], {
      files,
      server: { ...server, window: 4096 },
      model: { window: 32_768 },
    });
    expect(run).toMatchObject({ done: true, answer: 'Read them all.' });
    expect(run.ran).toContain('compact');
    expect(run.all('usage').at(-1)?.context?.window).toBeLessThan(6000);
  });

  it.each(['drop-oldest', 'drop-middle'] as const)(
    'notices a silent %s, and acts on no reply to a cut prompt',
    async (overflow) => {
      const waiting = [...reads];
      const step: Step = ({ dropped }) =>
        dropped > 0 ? call('bash', { command: 'true' }) : (waiting.shift() ?? 'Read them all.');
      const run = await runScripted([step], {
        files,
        server: { flavour: 'LM Studio', window: 4096, overflow },
        model: { window: 32_768 },
      });
      expect(run.requests.some(({ dropped }) => dropped > 0)).toBe(true);
      expect(run.ran).not.toContain('bash');
      expect(run.answer).toBe('Read them all.');
    },
  );

  it('does not take a result that is mostly padding for a dropped one', async () => {
    const padded = { ...files, d: `a${' '.repeat(1500)}b\n`.repeat(3) };
    const run = await runScripted([...reads.slice(0, 4), 'Done.'], {
      files: padded,
      server: { window: 32_768 },
    });
    expect(run.ran).not.toContain('compact');
    expect(run.all('usage').at(-1)?.context?.window).toBe(32_768);
  });

  it('tells Ollama its window and temperature, and forbids it to truncate', async () => {
    const dense = { a: '1234567890'.repeat(150).concat('\n').repeat(9) };
    const run = await runScripted(
      [{ calls: [1, 2, 3].map((offset) => ({ name: 'read_file', args: { path: 'a', offset } })) }, 'Done.'],
      {
        files: dense,
        server: { flavour: 'Ollama', window: 4096 },
      },
    );
    expect(run.traffic.length).toBeGreaterThan(run.requests.length + run.summaries.length);
    expect(run.requests.map(({ dropped }) => dropped)).toEqual([0, 0]);
    expect(run.requests[0]?.body).toMatchObject({
      truncate: false,
      options: { num_ctx: 4096, temperature: 0.2 },
    });
  });
});

describe('tool calls', () => {
  it.each<[string, Step, LocalServerOptions?]>([
    ['in fragments', { calls }],
    ['each whole', { calls, callShape: 'whole' }],
    ['with one index for all', { calls, callShape: 'one-index' }],
    ['with no ids', { calls, callShape: 'no-ids' }],
    ["in Ollama's own format", { calls }, { flavour: 'Ollama' }],
  ])('come %s', async (...[, step, server]) => {
    const run = await runScripted([step, 'Done.'], { server });
    expect([run.read('a.txt'), run.read('b.txt')]).toEqual(['text of a ✓', 'text of b ✓']);
    expect(run.all('usage').at(-1)?.usage.output).toBe(40);
  });

  it.each<[string, Step, LocalServerOptions?]>([
    ["in LM Studio's brackets", `[TOOL_REQUEST]${json}[END_TOOL_REQUEST]`],
    ['leaked into the content', json, { flavour: 'Ollama' }],
    ['in reasoning_content', { reasoning: `<tool_call>${json}</tool_call>` }],
    ['in reasoning', { reasoning: `<tool_call>${json}</tool_call>`, reasoningField: 'reasoning' }],
    ["in Ollama's thinking", { reasoning: json }, { flavour: 'Ollama' }],
  ])('are found %s', async (...[, step, server]) => {
    expect((await runScripted([step, 'Done.'], { server })).read('a.txt')).toBe('text of a ✓');
  });

  it('go as text once the server has twice failed to parse them', async () => {
    const step: Step = ({ body, text }) => {
      if (body.tools?.length)
        return {
          refuse: { status: 200, inStream: true, error: 'error parsing tool call: invalid character' },
        };
      return text.includes('Wrote a.txt') ? 'Done.' : json;
    };
    const run = await runScripted([step], { server: { flavour: 'Ollama' } });
    expect(run.requests[1]?.last).toContain('could not be parsed');
    expect(run).toMatchObject({ done: true, ran: ['write_file'] });
  });

  it.each<[LocalServerOptions['flavour'], boolean]>([
    ['Ollama', true],
    ['llama.cpp', false],
  ])('go as text for a template without tools on %s', async (flavour, nativeTools) => {
    const run = await runScripted([json, 'Done.'], {
      server: { flavour, lacks: ['tools'] },
      model: { nativeTools },
    });
    expect(run.requests[1]?.messages.map(({ role }) => role)).toEqual([
      'system',
      'user',
      'assistant',
      'user',
    ]);
    expect(run.requests[1]?.text).toMatch(/edit_file\(path, old, new\).*Result of write_file/s);
  });

  it('are offered without tool_choice or strict, which servers refuse or ignore', async () => {
    expect(JSON.stringify((await runScripted(['Done.'])).requests[0]?.body)).not.toMatch(
      /tool_choice|"strict"/,
    );
  });
});

describe('reasoning', () => {
  it.each<[string, Step]>([
    ['in a field', { reasoning: 'Hmm, let me see.', text: 'Four.' }],
    ['in tags', '<think>Hmm, let me see.</think>\n\nFour.'],
    ['in a tag that the template opened', 'Hmm, let me see.</think>\n\nFour.'],
  ])('stays out of the answer and the history: %s', async (_, step) => {
    const run = await runScripted([step]);
    expect(run.answer).toBe('Four.');
    expect(JSON.stringify(run.messages)).not.toContain('Hmm');
  });

  it.each(['Ollama', 'OpenAI-compatible'] as const)(
    'is asked for at high effort, and only once of a model on %s that cannot',
    async (flavour) => {
      const run = await runScripted([call('list_dir', {}), 'Done.'], {
        effort: 'high',
        server: { flavour, lacks: ['thinking'] },
      });
      expect(run.traffic.map(({ body }) => body?.think ?? body?.reasoning_effort)).toEqual([
        flavour === 'Ollama' ? true : 'high',
        undefined,
        undefined,
      ]);
      expect(run.done).toBe(true);
    },
  );

  it('may use up a reply although it was switched off', async () => {
    const run = await runScripted([{ reasoning: 'Hmm.', finish: 'length' }, 'Four.'], { effort: 'low' });
    expect(run.requests[0]?.body.reasoning_effort).toBe('none');
    expect(run.requests[1]?.last).toContain('Think less');
    expect(run.answer).toBe('Four.');
  });
});

describe('a structured result', () => {
  const step = z.object({ title: z.string(), weight: z.number().max(1) });
  const resultSchema = z.toJSONSchema(z.object({ first: step, rest: z.array(step) }), { reused: 'ref' });
  const good = { first: { title: 'a', weight: 0.5 }, rest: [] };

  it('is asked for with no tools, the schema in the prompt and no references', async () => {
    const run = await runScripted(['Planned.', JSON.stringify(good)], { resultSchema });
    const { body, last } = run.requests[1] ?? {};
    expect(JSON.stringify(resultSchema)).toContain('$ref');
    expect(body).toMatchObject({ response_format: { type: 'json_schema' } });
    expect(JSON.stringify(body)).not.toMatch(/\$ref|"tools"/);
    expect(last).toContain('"weight"');
    expect(run.all('final')).toEqual([{ type: 'final', text: 'Planned.', structured: good }]);
  });

  it('is checked here, since servers skip parts of a schema, and is taken from reasoning too', async () => {
    const bad = JSON.stringify({ ...good, first: { title: 'a', weight: 7 } });
    const run = await runScripted(['Planned.', bad, { reasoning: JSON.stringify(good) }], { resultSchema });
    expect(run.requests[2]?.last).toContain('first.weight');
    expect(run.all('final')[0]?.structured).toEqual(good);
    expect((await runScripted(['Planned.', bad], { resultSchema })).done).toBe(false);
  });

  it('does without a schema where the server refuses one', async () => {
    const answer: Step = ({ body }) =>
      body.response_format
        ? { refuse: { status: 400, error: 'response_format is unavailable' } }
        : `Here:\n\`\`\`json\n${JSON.stringify(good)}\n\`\`\``;
    expect((await runScripted(['Planned.', answer], { resultSchema })).all('final')[0]?.structured).toEqual(
      good,
    );
  });
});

describe('a server that fails', () => {
  it.each<[string, Step]>([
    ['is busy', { refuse: { status: 503, error: { message: 'Loading model' } } }],
    ['crashes', (_, response) => void response.destroy()],
    ['ends its stream early', { calls, finish: 'never' }],
  ])('is tried again when it %s, and reported if that lasts', async (_, step) => {
    expect(await runScripted([step, 'Done.'])).toMatchObject({ done: true, ran: [] });
    const run = await runScripted([step]);
    expect(run.requests).toHaveLength(3);
    expect(run).toMatchObject({ done: undefined, trouble: { kind: 'provider' } });
  });

  it('is given up on when it falls silent', async () => {
    const silent: Step = (_, response) =>
      void response.writeHead(200, { 'content-type': 'text/event-stream' }).write(': ping\n\n');
    expect((await runScripted([silent], { around: { silenceMs: 100 } })).trouble?.message).toContain(
      'sent nothing for 0.1 s',
    );
  });

  it('is not tried again for a wrong key', async () => {
    const run = await runScripted(['Done.'], { server: { key: 'made-up' } });
    expect(run.traffic).toHaveLength(1);
    expect(run.trouble?.kind).toBe('auth');
  });

  it('may also answer in one piece', async () => {
    const whole = JSON.stringify({ choices: [{ message: { content: 'Whole.' } }] });
    const run = await runScripted([
      (_, response) => void response.writeHead(200, { 'content-type': 'application/json' }).end(whole),
    ]);
    expect(run.answer).toBe('Whole.');
  });
});
