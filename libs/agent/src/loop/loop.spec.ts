import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { runScripted } from '../../../../test/support/local-agent.js';
import { call } from '../../../../test/support/local-server.js';

const write = (content: string, path = 'a.txt') => call('write_file', { path, content });
const read = call('read_file', { path: 'a.txt' });
/** Green at the start, so that only a change can turn it red. */
const checked = {
  files: { 'a.txt': 'good' },
  check: 'grep -q good a.txt || { echo a.txt is spoilt; exit 1; }',
};

describe('verification', () => {
  it.each(['low', 'medium', 'high', 'ultra'] as const)(
    'does not take the word of the model at %s effort',
    async (effort) => {
      const run = await runScripted([write('bad'), 'The tests pass.', write('good again'), 'Mended.'], {
        ...checked,
        effort,
      });
      expect(run.ran).toEqual(['write_file', 'check', 'write_file', 'check']);
      expect(run.requests[2]?.last).toContain('a.txt is spoilt');
      expect(run).toMatchObject({ done: true, answer: 'Mended.' });
    },
  );

  it('checks changes that were made through the shell', async () => {
    const run = await runScripted([call('bash', { command: 'echo bad > a.txt' }), 'Done.'], checked);
    expect(run.done).toBe(false);
    expect(run.reason).toContain('a.txt is spoilt');
  });

  it('never lets the model finish by insisting while the check is red', async () => {
    const run = await runScripted([write('bad'), 'Done.', 'Really done.', 'It passes.'], checked);
    expect(run.done).toBe(false);
    expect(run.answer).toMatch(/^Not done/);
    expect(run.ran).toEqual(['write_file', 'check']);
  });

  it('shows the end of a long failure', async () => {
    const check = 'seq 1 20000; echo the real error; exit 1';
    const run = await runScripted([write('x'), 'Done.'], { check });
    expect(run.requests[2]?.last).toMatch(/fails:\n1\n2\n.*characters left out.*the real error/s);
  });

  it('stops a check that a change has made endless, and says so', async () => {
    const run = await runScripted([write('sleep 600'), 'Done.', write('true'), 'Mended.'], {
      files: { 'a.txt': 'false' },
      check: 'sh a.txt',
      task: 'Fix it',
      around: { leastCheckSeconds: 1 },
    });
    expect(run.requests[2]?.last).toContain('Look for an endless loop');
    expect(run.done).toBe(true);
  });

  it('runs no check for a question that changes nothing', async () => {
    const run = await runScripted([read, 'It says good.'], {
      ...checked,
      check: 'false',
      task: 'How would I fix a.txt?',
    });
    expect(run).toMatchObject({ done: true, answer: 'It says good.', ran: ['read_file'] });
  });

  it('shows a failure that is there at the start, and does not accept that nothing was done about it', async () => {
    const run = await runScripted(['All fine.'], {
      ...checked,
      files: { 'a.txt': 'bad' },
      task: 'Fix the tests',
    });
    expect(run.requests[0]?.last).toMatch(/Before any change.*a\.txt is spoilt/s);
    expect(run.done).toBe(false);
  });

  it('objects once to code that was only printed', async () => {
    const run = await runScripted(['```js\nlet a;\n```', 'It is there already.'], { task: 'Add a variable' });
    expect(run.requests[1]?.last).toContain('No file has changed');
    expect(run.done).toBe(true);
  });

  it('mentions a waiver only for an old failure that the task is not about', async () => {
    const offers = async (task: string) =>
      (await runScripted([write('x'), 'Done.'], { check: 'false', task })).requests
        .at(-1)
        ?.text.includes('--waive');
    expect(await offers('Add a page')).toBe(true);
    expect(await offers('Fix the failing tests')).toBe(false);
  });
});

describe('a model that calls no tools', () => {
  const red = {
    files: { 'a.js': 'let state = "bad";\r\n', 'a.test.js': 'the test' },
    check: 'grep -q good a.js',
    task: 'Fix the failing tests',
  };
  const talk = ['I would change it.', 'Like so.'];
  const block = (code: string) => `Here:\n\n\`\`\`js\n${code}\n\`\`\`\n`;

  it('is asked for a whole file, and the first text that passes the check is kept', async () => {
    const run = await runScripted(
      [...talk, block('let state = "worse";'), block('let state = "good";')],
      red,
    );
    expect(run.requests[3]?.last).toMatch(/^a\.js:.*"bad".*whole new a\.js/s);
    expect(run.read('a.js')).toBe('let state = "good";\r\n');
    expect(run).toMatchObject({ done: true, answer: 'Rewrote a.js, and the check now passes.' });
  });

  it.each([
    ['fails the check', block('let state = "worse";')],
    ['was cut off', '```js\nlet state = "good"; let'],
    ['leaves most of the file out', block('good')],
  ])('changes nothing with a text that %s', async (_, text) => {
    const run = await runScripted([...talk, text], red);
    expect(run.read('a.js')).toBe(red.files['a.js']);
    expect(run.done).toBe(false);
  });

  it('is not asked where no check could tell', async () => {
    const run = await runScripted([...talk, block('let state = "good";')], { ...red, check: 'true' });
    expect(run.ran).not.toContain('write_file');
  });
});

describe('loops', () => {
  it('reads what was just written, and does not call that a repeat', async () => {
    const run = await runScripted(
      [read, call('edit_file', { path: 'a.txt', old: 'good', new: 'good news' }), read, 'Done.'],
      checked,
    );
    expect(run.requests[3]?.last).toBe('good news');
  });

  it.each([
    ['a failing edit', call('edit_file', { path: 'a.txt', old: 'absent', new: 'x' })],
    ['a command whose timings differ', call('bash', { command: 'echo took 0.$RANDOM s; exit 1' })],
  ])('nudges, then ends, on %s', async (_, step) => {
    const run = await runScripted([step], { files: checked.files, task: 'Change a.txt' });
    expect(run.ran).toHaveLength(5);
    expect(run.requests[2]?.last).toContain('exactly this before');
    expect(run.requests[3]?.last).toContain('something different');
    expect(run.reason).toContain('kept repeating itself');
  });

  it('sees two steps that undo each other', async () => {
    const run = await runScripted(Array.from({ length: 20 }, (_, n) => write(n % 2 ? 'one' : 'two')));
    expect(run.ran).toHaveLength(9);
    expect(run.done).toBe(false);
  });

  it('stops a reply that says one thing over and over', async () => {
    const run = await runScripted(['I will now look at the file. '.repeat(2000), 'Sorry.']);
    expect(
      run
        .all('text')
        .map(({ text }) => text)
        .join('').length,
    ).toBeLessThan(2000);
    expect(run).toMatchObject({ done: true, answer: 'Sorry.' });
  });

  it('counts work that ran out of steps only if it turned the check green', async () => {
    const setup = { ...checked, maxSteps: 2, task: 'Change a.txt' };
    const steps = [write('good 1'), write('good 2'), 'That is all.'];
    expect((await runScripted(steps, setup)).reason).toContain('used all of its 2 steps');
    expect((await runScripted(steps, { ...setup, files: { 'a.txt': 'bad' } })).done).toBe(true);
  });
});

describe('calls', () => {
  const tagged =
    '<tool_call>{"name": "write_file", "arguments": {"path": "a.txt", "content": "new"}}</tool_call>';

  it('runs one that is written as text, and streams only the prose', async () => {
    const run = await runScripted([`I will write it.\n${tagged}`, 'Done.']);
    expect(run.read('a.txt')).toBe('new');
    expect(
      run
        .all('text')
        .map(({ text }) => text)
        .join(''),
    ).toBe('I will write it.\nDone.');
  });

  it('runs one that is inside reasoning, unless the model went on to answer', async () => {
    expect((await runScripted([{ reasoning: `So: ${tagged}` }, 'Done.'])).read('a.txt')).toBe('new');
    expect((await runScripted([`<think>${tagged}</think>`, 'Done.'])).read('a.txt')).toBe('new');
    expect((await runScripted([{ reasoning: `Maybe ${tagged}`, text: 'No need.' }])).ran).toEqual([]);
  });

  it.each([
    [
      'cut JSON',
      { calls: [{ name: 'write_file', args: '{"path": "a.txt", "content": "half a fi' }], finish: 'length' },
    ],
    [
      'cut JSON that the server calls whole',
      { calls: [{ name: 'write_file', args: '{"path": "a.txt", "content": "half a fi' }] },
    ],
    ['JSON that the server mended', { ...write('half a fi'), outputTokens: 2048 }],
    [
      'cut markup',
      {
        text: '<function=write_file><parameter=path>a.txt</parameter><parameter=content>half',
        finish: 'length',
      },
    ],
    ['cut tags', { text: tagged.slice(0, -16) }],
  ] as const)('never runs a write that was cut off: %s', async (_, step) => {
    const run = await runScripted([step, 'I give up.'], checked);
    expect(run.read('a.txt')).toBe('good');
    expect(run.requests[1]?.last).toMatch(/not run|nothing (in it )?was run/);
  });

  it('does not take a cut-off answer as final, and allows more room for the next', async () => {
    const run = await runScripted([{ text: 'The answer i', finish: 'length' }, 'The answer is 4.']);
    expect(run.answer).toBe('The answer is 4.');
    expect(
      run
        .all('text')
        .map(({ text }) => text)
        .join(''),
    ).toBe('The answer i\n\nThe answer is 4.');
    expect(run.requests.map(({ body }) => body.max_tokens)).toEqual([2048, 4096]);
  });

  it('keeps the conversation, and ends its commands, when it is stopped', async () => {
    const stop = new AbortController();
    const steps = [
      call('bash', { command: '(while [ ! -e go ]; do sleep 0.05; done; touch late) &' }),
      () => stop.abort(),
    ];
    const run = await runScripted(steps, { around: { signal: stop.signal } });
    expect(run.done).toBeUndefined();
    expect(run.messages.at(-1)).toMatchObject({ role: 'tool', name: 'bash' });
    await runScripted([call('bash', { command: `touch ${run.folder}/go; sleep 0.3` }), 'Done.']);
    expect(existsSync(join(run.folder, 'late'))).toBe(false);
  });
});

describe('what the model is told', () => {
  const text = '# Style\n\n- Never use tabs.\n\n## Tests\n\nEvery change needs a test.\n';
  const looks = Array.from({ length: 4 }, (_, n) => call('glob', { pattern: `*.${n}` }));

  it('has one system message with the rules, and a reminder of the rules themselves', async () => {
    const run = await runScripted([...looks, 'Done.'], { rules: { name: 'AGENTS.md', text, every: 2 } });
    const [system, ...rest] = run.requests[4]?.messages ?? [];
    expect(system?.content).toContain(text.trim());
    expect(rest.map(({ role }) => role)).not.toContain('system');
    expect(
      run.requests.map(({ last }) => last.endsWith('- Never use tabs.\n- Every change needs a test.')),
    ).toEqual([false, false, true, false, true]);
  });

  it('lists the skills, and loads one when the model or the user asks', async () => {
    const skills = [{ name: 'release', description: 'Cut a release', body: 'Tag it first.' }];
    const byModel = await runScripted([call('load_skill', { name: 'release' }), 'Done.'], { skills });
    expect(byModel.requests[0]?.text).toContain('release: Cut a release');
    expect(byModel.requests.map(({ text }) => text.includes('Tag it first.'))).toEqual([false, true]);
    expect((await runScripted(['Done.'], { skills, task: '/release now' })).requests[0]?.last).toContain(
      'Tag it first.',
    );
  });

  it('follows a change of effort in the middle of a conversation', async () => {
    const first = await runScripted(['One.'], { effort: 'low' });
    const second = await runScripted(['Two.'], { effort: 'ultra', around: { earlier: first.messages } });
    expect(first.requests[0]?.text).toContain('shortest way');
    expect(second.requests[0]?.text).not.toContain('shortest way');
    expect(second.requests[0]?.text).toMatch(/make a plan.*One\./s);
  });

  it('shows the files that the task names', async () => {
    const run = await runScripted(['Yes.'], {
      files: { 'src/a.ts': 'first', 'b.ts': 'second' },
      task: 'Is a.ts fine?',
    });
    expect(run.requests[0]?.last).toMatch(/b\.ts\nsrc\/a\.ts.*first/s);
    expect(run.requests[0]?.last).not.toContain('second');
  });
});
