import { chmodSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { git, writeFiles } from '../support/scratch.js';
import { scriptedProject } from '../support/scripted-run.js';

type Plan = Parameters<typeof scriptedProject>[0];

const WRITES = 'echo "$ID" > "$ID.txt"; lemming complete $ID';

/**
 * A project with `hooks` in .lemming/hooks, all of them on. For a Markdown hook the agent keeps its prompt, and
 * carries out each line of it that starts with `$ `.
 */
function withHooks(hooks: Record<string, string>, { agent = WRITES, config, ...plan }: Partial<Plan> = {}) {
  const names = Object.keys(hooks).map((file) => file.replace(/^\d+-|\.\w+$/g, ''));
  const project = scriptedProject({
    ...plan,
    agent: `if [ "$LEMMING_HOOK" ]; then
      cp "$PROMPT" "$W/$LEMMING_HOOK-$ID"; sed -n 's/^\\$ //p' "$PROMPT" > "$W/do-$ID"; . "$W/do-$ID"
    else ${agent}; fi`,
    config: { hooks: names, check: 'test ! -e broken', ...config },
  });
  const folder = join(project.folder, '.lemming/hooks');
  if (names.length > 0) writeFiles(folder, hooks);
  for (const file of Object.keys(hooks)) if (!file.endsWith('.md')) chmodSync(join(folder, file), 0o755);
  return project;
}

describe('review hooks', () => {
  it('run in order, as prompts or scripts, and their edits land with the task', async () => {
    const project = withHooks({
      'polish.md': `Look at {{scope}} of {{finished_task_id}} in {{tasks_file_name}}. {{unknown}}
$ echo polished >> a.txt; echo said by the prompt hook
$ lemming --tasks-file {{tasks_file_path}} progress {{finished_task_id}} Polished
`,
      'stamp.sh':
        'while read -r path; do echo "$LEMMING_HOOK $LEMMING_TASK_RESULT" >> "$path"; done < "$LEMMING_PROMPT_FILE"',
    });

    expect((await project.work()).code).toBe(0);

    expect(project.read('a.txt')).toBe('a\npolished\nstamp completed\n');
    expect(project.subjects()).toEqual(['Task a']);
    expect(project.seen('polish-a')).toContain('Look at - a.txt of a in tasks.yml. {{unknown}}');
    expect(await project.task('a')).toMatchObject({ verdict: 'verified', progress: ['Polished'] });
    expect(await project.ok('logs')).toMatch(/Hook polish[^]*\nsaid by the prompt hook\n[^]*Hook stamp/);
  });

  it('lose their edits if these fail the check, and only warn when they crash or are missing', async () => {
    const project = withHooks(
      { 'spoil.sh': 'touch broken', 'crash.sh': 'exit 3' },
      { config: { hooks: ['spoil', 'crash', 'gone'] } },
    );

    expect((await project.work()).code).toBe(0);

    expect([project.has('a.txt'), project.has('broken')]).toEqual([true, false]);
    expect(await project.task('a')).toMatchObject({
      progress: [expect.stringContaining('The edits of the hook spoil were dropped')],
      warnings: [
        expect.stringContaining('gone was left out'),
        expect.stringMatching(/crash did not finish.*3/),
      ],
    });
  });

  it('keep a change from landing with `fail`', async () => {
    const project = withHooks({ 'judge.md': '$ lemming fail {{finished_task_id}} "Leaks a handle"\n' });

    expect((await project.work()).code).toBe(1);

    expect(project.has('a.txt')).toBe(false);
    expect(await project.task('a')).toMatchObject({
      status: 'failed',
      attempts: 1,
      reason: 'The hook judge failed the task. Leaks a handle',
    });
    expect(await project.ok('diff', 'a')).toContain('+++ b/a.txt');
  });

  it('send it back with `reject`, and look at it again', async () => {
    const project = withHooks(
      { 'judge.sh': 'test -e a.test || lemming reject "$LEMMING_PARENT_TASK_ID" "Add a test"' },
      {
        agent: `if grep -q "Add a test" "$PROMPT"; then touch a.test; else touch a.txt; fi; lemming complete $ID`,
      },
    );

    const { code, stdout } = await project.work();

    expect({ code, stdout }).toEqual({
      code: 0,
      stdout: expect.stringContaining('[a] The hook judge rejected the change. Add a test\n[a] Attempt 2/3'),
    });
    expect(git(project.folder, 'show', '--format=', '--name-only')).toBe('a.test\na.txt');
    expect((await project.ok('logs')).match(/--- Hook judge/g)).toHaveLength(2);
  });

  it("are skipped when no file changed, and give way to a task's own choice", async () => {
    const project = withHooks(
      { 'usual.md': 'Usual', 'special.md': 'Special', 'roadmap.md': 'Replan' },
      {
        agent: `[ $ID = idle ] || touch $ID; lemming complete $ID`,
        tasks: { idle: {}, own: {}, quick: {} },
        config: { hooks: ['usual', 'roadmap'] },
      },
    );
    await project.ok('edit', 'own', '--hooks', 'special');
    await project.ok('edit', 'quick', '--oneshot');

    await project.work();

    expect(project.calls()).toEqual(['idle', 'roadmap', 'own', 'special', 'roadmap', 'quick']);
  });

  it('are read anew for each task: the project over the global folder over the built-in ones', async () => {
    const project = withHooks(
      {},
      {
        agent: `touch $ID "$W/started-$ID"; await go; lemming complete $ID`,
        tasks: { a: {}, b: {} },
        config: { hooks: undefined },
      },
    );
    writeFiles(project.home, { 'hooks/testing.md': 'Global', 'hooks/70-lint.md': 'Global' });
    writeFiles(project.folder, { '.lemming/hooks/lint.md': 'Mine' });
    const run = project.startWork();
    await project.awaitSign('started-a');

    await project.ok('hooks', 'set', 'lint');
    project.sign('go');
    await run.ended;

    expect(project.calls()).toEqual(['a', 'lint', 'readability', 'testing', 'roadmap', 'b', 'lint']);
    expect([project.seen('lint-a'), project.seen('testing-a')]).toEqual(['Mine', 'Global']);
    expect(project.seen('readability-a')).toMatch(/^# Readability review[^]*Task ID: a\n[^]*- a\n$/);
  });
});

describe('roadmap hooks', () => {
  it('change the plan before the next task starts, and no file', async () => {
    const project = withHooks(
      {
        'roadmap.md': `$ [ {{finished_task_id}} = a ] || exit 0
$ touch stray; lemming add "Missing step" --index 1; lemming supersede b --reason Needless
$ lemming edit c --description "Task c, reworded"
`,
      },
      { tasks: { a: {}, b: {}, c: {} } },
    );

    expect((await project.work()).code).toBe(0);

    expect(project.subjects()).toEqual(['Task a', 'Missing step', 'Task c, reworded']);
    expect(await project.statuses()).toMatchObject({ b: 'superseded' });
    expect(readdirSync(project.folder)).not.toContain('stray');
  });

  it('split a failed task, and what needed it waits for the parts', async () => {
    const project = withHooks(
      {
        '95-split.sh': `[ "$LEMMING_TASK_RESULT" = failed ] || exit 0
          lemming add "Part one"; lemming add "Part two"; lemming supersede big --reason "Too big"`,
      },
      {
        agent: `if [ $ID = big ]; then lemming fail $ID "Too much at once"; else ${WRITES}; fi`,
        tasks: { big: { oneshot: true }, last: { needs: ['big'] } },
      },
    );

    const { code, stdout } = await project.work();

    expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringContaining('All tasks completed!') });
    expect(project.subjects()).toEqual(['Part one', 'Part two', 'Task last']);
  });

  it('share the cap on added tasks with agents, so that a run ends', async () => {
    const project = withHooks(
      { 'roadmap.md': '$ lemming add "From the hook" 2>> "$W/refused"\n' },
      { agent: 'lemming add "From an agent"; lemming complete $ID', config: { max_added_tasks: 2 } },
    );

    expect((await project.work()).code).toBe(0);

    expect((await project.status()).tasks).toMatchObject([
      { id: 'a' },
      { description: 'From an agent', parent: 'a', status: 'completed' },
      { description: 'From the hook', parent: 'a', status: 'completed' },
    ]);
    expect(project.seen('refused')).toContain('may add 2 tasks in one run');
  });
});
