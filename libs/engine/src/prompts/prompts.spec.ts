import { basename } from 'node:path';
import fc from 'fast-check';
import type { Task } from '@lemming/roadmap/schema.js';
import { projectWith, roadmapOf, task } from '../../../../test/support/roadmaps.js';
import { writeFiles } from '../../../../test/support/scratch.js';
import { discoverHooks } from '../hooks/discover.js';
import { taskFiles } from '../state/task-files.js';
import { bytesOf, clip } from './budget.js';
import { hookPrompt } from './hook-prompt.js';
import { taskPrompt } from './task-prompt.js';

function inputFor(
  current: Task,
  others: Task[] = [],
  files: Record<string, string> = {},
  context = 'The context',
) {
  const project = projectWith('', files);
  const roadmap = { ...roadmapOf(...others, current), context };
  return {
    home: project.home,
    project,
    roadmap,
    task: current,
    sections: [],
    result: 'completed',
    changed: ['src/a.ts'],
  } as const;
}

const finished = (count: number) =>
  Array.from({ length: count }, (_, at) =>
    task(`t${at}`, {
      status: 'completed',
      completed_at: at,
      description: `${at}: ${'語'.repeat(195)}`,
      progress: ['a', 'b', 'c'].map((letter) => letter.repeat(100)),
    }),
  );

it('stays within its budgets behind 1,000 finished tasks, needs and recent ones first', () => {
  const input = inputFor(task('now', { needs: ['t3'] }), finished(1000), {
    'AGENTS.md': 'A rule.\n'.repeat(9000),
  });
  writeFiles(input.project.stateDir, { 'now-runner.log': 'A line of the log\n'.repeat(50_000) });
  const prompt = taskPrompt(input);
  const hooks = discoverHooks({ home: input.home, folder: input.project.folder, enabled: undefined }).map(
    (hook) => hookPrompt(hook, input),
  );
  expect(bytesOf(prompt)).toBeLessThan(16_000);
  expect(bytesOf(prompt + hooks.join(''))).toBeLessThan(50_000);
  expect(prompt).toMatch(/- t3 [^]*- t999 [^]*- t998 [^]*more are not shown\. `lemming status`/);
  expect(prompt).toContain('Read the rest in AGENTS.md');
  expect(hooks.join('')).not.toContain('{{');
});

it('never cuts the context, the task or its brief', () => {
  const long = (word: string) => `${word} "é"\n`.repeat(30_000).trim();
  const input = inputFor(task('now', { description: long('task') }), [], {}, long('context'));
  writeFiles(input.project.stateDir, { [basename(taskFiles(input.project, 'now').brief)]: long('brief') });
  const prompt = taskPrompt(input);
  expect(['task', 'context', 'brief'].map((word) => prompt.includes(long(word)))).toEqual([true, true, true]);
});

it('starts with the same text for every task of a project', () => {
  const files = { 'CLAUDE.md': 'The rules' };
  const [one, other] = [inputFor(task('a'), [], files), inputFor(task('b'), finished(3), files)].map(
    taskPrompt,
  );
  const stable = one?.slice(0, one.indexOf('## Your task'));
  expect(stable).toMatch(/only a request[^]*The context[^]*The rules/);
  expect(other?.slice(0, stable?.length)).toBe(stable);
});

it('keeps the newest notes, and both ends of a very long one', () => {
  const progress = [
    ...Array.from({ length: 500 }, (_, at) => `Note ${at} ${'x'.repeat(80)}`),
    `Check failed ${'y'.repeat(90_000)} 1 failing`,
  ];
  const prompt = taskPrompt(inputFor(task('now', { progress })));
  expect(prompt).toMatch(/earlier notes are left out[^]*Note 499 x+\n- Check failed y+…y+ 1 failing/);
  expect(bytesOf(prompt)).toBeLessThan(16_000);
});

it('gives a small model the task first and little else', () => {
  const input = inputFor(
    task('now', { progress: Array.from({ length: 9 }, () => 'n'.repeat(5000)) }),
    finished(9),
    {},
    'c'.repeat(9000),
  );
  const prompt = taskPrompt({ ...input, lean: true });
  expect(prompt).toMatch(/^Task now\n/);
  expect(prompt).not.toContain('lemming');
  expect(prompt.length).toBeLessThan(3200);
});

it("fills the user's taskrunner.md once, leaving the text of tasks as it is", () => {
  const template = '{{task_id}}|{{description}}|{{tasks_file_name}}|{{unknown}}|{{constructor}}|{{progress}}';
  const input = inputFor(task('now', { description: '{{task_id}} $&' }), [], {
    '.lemming/hooks/taskrunner.md': template,
  });
  expect(taskPrompt({ ...input, sections: ['A conflict'] })).toBe(
    'now|{{task_id}} $&|tasks.yml|{{unknown}}|{{constructor}}|\n\nA conflict\n',
  );
});

it("fills a hook's placeholders", () => {
  const text = '{{finished_task_id}} {{tasks_file_path}}\n{{scope}}\n{{finished_task}}\n{{roadmap}}';
  const input = inputFor(task('now', { reason: 'No key', progress: ['Tried'] }), [task('next')], {
    '.lemming/hooks/10-mine.md': text,
  });
  writeFiles(input.project.stateDir, { 'now-runner.log': '\u001b[31mBoom\0 ```\n' });
  const project = { ...input.project, tasksFile: '/my plan/tasks.yml' };
  const prompts = discoverHooks({ home: input.home, folder: project.folder, enabled: undefined }).map(
    (hook) => hookPrompt(hook, { ...input, project, result: 'failed' }),
  );
  expect(prompts[0]).toMatch(
    /^now '\/my plan\/tasks.yml'\n- src\/a.ts\n[^]*Result: failed[^]*No key[^]*- Tried[^]*````\nBoom ```\n````[^]*The context[^]*next \(pending, index 0\)/,
  );
});

it('clips any text to a budget without splitting a character', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), fc.integer({ min: 3, max: 30 }), (text, budget) => {
      const clipped = clip(text, budget);
      expect(bytesOf(clipped)).toBeLessThanOrEqual(budget);
      expect(Buffer.from(clipped).toString()).toBe(clipped);
      expect(text.startsWith(clipped.replace(/…$/, ''))).toBe(true);
    }),
    { seed: 1 },
  );
});
