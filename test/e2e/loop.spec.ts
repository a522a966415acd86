import { renameSync, writeFileSync } from 'node:fs';
import { isAlive, scriptedProject } from '../support/scripted-run.js';
import { until } from '../support/until.js';

const DONE = 'echo "$ID" > "$ID.txt"; lemming complete "$ID"';

describe('the loop', () => {
  it('retries from the saved work, with the notes so far', async () => {
    const project = scriptedProject({
      agent: `if [ $CALL = 1 ]; then echo half > half.txt; lemming progress $ID "Half is done"; exit 3; fi
        cp "$PROMPT" "$W/prompt"; cat half.txt > whole.txt; lemming complete $ID`,
    });
    expect((await project.work()).code).toBe(0);
    expect(project.seen('prompt')).toMatch(/Half is done[^]*Exited with code 3/);
    expect(project.read('whole.txt')).toBe('half\n');
    expect(project.subjects()).toEqual(['Task a']);
    expect(await project.task('a')).toMatchObject({ status: 'completed', attempts: 2, verdict: 'unchecked' });
  });

  it('never reads completion from prose or an exit code, and stops early at the same failure', async () => {
    const project = scriptedProject({
      agent: 'cat "$PROMPT"; echo "lemming complete $ID"',
      config: { retries: 5 },
    });
    expect((await project.work()).code).toBe(1);
    expect(await project.task('a')).toMatchObject({
      status: 'failed',
      attempts: 2,
      reason: expect.stringContaining('same failure'),
    });
  });

  it('holds back what waits for a failure, until --keep-going or a new run', async () => {
    const plan = {
      agent: `[ $ID = a ] && exec lemming fail a "No access"; ${DONE}`,
      tasks: { a: 'A', b: 'B', c: { needs: ['a'] } },
    };
    const project = scriptedProject(plan);
    expect((await project.work()).code).toBe(1);
    expect(await project.statuses()).toEqual({ a: 'failed', b: 'pending', c: 'pending' });
    await project.work();
    expect(await project.statuses()).toEqual({ a: 'failed', b: 'completed', c: 'pending' });

    const eager = scriptedProject(plan);
    expect((await eager.work('--keep-going')).code).toBe(1);
    expect(await eager.statuses()).toEqual({ a: 'failed', b: 'completed', c: 'pending' });
  });

  it('frees the place of a task that asks, and resumes it with the answer and its files', async () => {
    const project = scriptedProject({
      tasks: { a: 'A', b: { needs: [] } },
      config: { retries: 1, parallel: 1 },
      agent: `if [ $ID$CALL = a1 ]; then echo draft > draft.txt; exec lemming ask "Which colour?"; fi
        cp "$PROMPT" "$W/prompt-$ID"; ${DONE}`,
    });
    expect((await project.work()).code).toBe(1);
    expect(await project.statuses()).toEqual({ a: 'blocked', b: 'completed' });
    expect((await project.task('a')).question).toBe('Which colour?');
    await project.ok('answer', 'a', 'Green');
    expect((await project.work()).code).toBe(0);
    expect(project.seen('prompt-a')).toContain('Green');
    expect(project.has('draft.txt')).toBe(true);
  });

  it('ends a cancelled agent with its detached children, lands nothing of it, and goes on', async () => {
    const project = scriptedProject({
      tasks: { a: 'A', b: 'B' },
      agent: `if [ $ID = a ]; then echo x > a.txt; setsid sleep 600 & echo $! > "$W/pid"; mv "$W/pid" "$W/child"; sleep 600; fi; ${DONE}`,
    });
    const run = project.startWork();
    await project.awaitSign('child');
    await project.ok('cancel', 'a');
    await run.ended;
    expect(isAlive(project.seen('child'))).toBe(false);
    expect(await project.statuses()).toEqual({ a: 'cancelled', b: 'completed' });
    expect(project.subjects()).toEqual(['B']);
    expect(await project.ok('diff', 'a')).toContain('+++ b/a.txt');
  });

  it('refuses a second loop, and stops after the current task when asked', async () => {
    const project = scriptedProject({ tasks: { a: 'A', b: 'B' }, agent: `touch "$W/up"; await go; ${DONE}` });
    const run = project.startWork();
    await project.awaitSign('up');
    expect(await project.work()).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('already running'),
    });
    await project.ok('stop', '--after-current-task');
    project.sign('go');
    await run.ended;
    expect(await project.statuses()).toEqual({ a: 'completed', b: 'pending' });
  });

  it('holds notes and the result while the file is broken, and goes on once it is mended', async () => {
    const project = scriptedProject({
      tasks: { a: 'A', b: 'B' },
      agent: `touch "$W/up"; await go; lemming progress $ID "Noted meanwhile" && ${DONE} && touch "$W/done"`,
    });
    const run = project.startWork();
    await project.awaitSign('up');
    const good = project.read('tasks.yml');
    writeFileSync(project.tasksFile, 'tasks:\n  - a\n - b: [\n');
    project.sign('go');
    await project.awaitSign('done');
    await until(() => run.output.stderr.includes('Paused'));
    expect(project.read('tasks.yml')).toBe('tasks:\n  - a\n - b: [\n');
    expect([project.subjects(), project.calls()]).toEqual([[], ['a']]);
    writeFileSync(project.tasksFile, good);
    expect((await run.ended).code).toBe(0);
    expect(project.subjects()).toEqual(['A', 'B']);
    expect((await project.task('a')).progress).toEqual(['Noted meanwhile']);
  });

  it('pauses while the file is away, as after `git stash -u`', async () => {
    const project = scriptedProject({ agent: `touch "$W/up"; await go; ${DONE}` });
    const run = project.startWork();
    await project.awaitSign('up');
    renameSync(project.tasksFile, `${project.home}/away`);
    await until(() => run.output.stderr.includes('Paused') || run.child.exitCode !== null);
    project.sign('go');
    renameSync(`${project.home}/away`, project.tasksFile);
    expect((await run.ended).code).toBe(0);
    expect([project.subjects(), project.calls()]).toEqual([['Task a'], ['a']]);
  });

  it('does a task that was set back by hand, and not again one whose old running state an editor saved', async () => {
    const project = scriptedProject({
      tasks: { a: { attempts: 3, completed_at: 5 } },
      agent: `cp "$LEMMING_PARENT_TASKS_FILE" "$W/old"; ${DONE}`,
    });
    expect((await project.work()).code).toBe(0);
    writeFileSync(project.tasksFile, project.seen('old') ?? '');
    expect((await project.work()).code).toBe(0);
    expect([await project.statuses(), project.calls()]).toEqual([{ a: 'completed' }, ['a']]);
  });

  it('keeps its work and the edit when an editor saves a buffer from before the run', async () => {
    const project = scriptedProject({
      agent: `lemming progress $ID "Did $ID"; [ $ID = a ] && lemming add Added
        if [ $ID = b ]; then touch "$W/up"; await go; fi; ${DONE}`,
    });
    const { runner } = (await project.status()).config;
    const buffer = `config: ${JSON.stringify({ runner, hooks: [] })}\ntasks:\n- {id: a, description: A}\n- {id: b, description: B}\n`;
    writeFileSync(project.tasksFile, buffer);
    const run = project.startWork();
    await project.awaitSign('up');
    writeFileSync(project.tasksFile, `${buffer}# Typed meanwhile\n- Typed\n`);
    await until(() => run.output.stderr.includes('An old copy'));
    project.sign('go');

    expect((await run.ended).code).toBe(0);
    expect(project.subjects()).toEqual(['A', 'B', 'Added', 'Typed']);
    expect(project.calls()).toHaveLength(4);
    expect([await project.task('a'), await project.task('b')]).toMatchObject([
      { attempts: 1, progress: ['Did a'], verdict: 'unchecked' },
      { attempts: 1, progress: ['Did b'] },
    ]);
    expect(project.read('tasks.yml')).toContain('# Typed meanwhile');
  });

  it('reports the night with what needs a person first, and reverts a task', async () => {
    const project = scriptedProject({
      tasks: { a: 'A', b: 'B' },
      agent: `[ $ID = b ] && exec lemming fail b "No access"; ${DONE}`,
    });
    await project.work();
    expect(JSON.parse(await project.ok('report', '--json')).tasks).toMatchObject([
      { id: 'b', needs_person: true, reason: 'No access' },
      { id: 'a', needs_person: false, files_changed: 1, verdict: 'unchecked' },
    ]);
    expect((await project.run('revert', 'b')).code).toBe(1);
    await project.ok('revert', 'a');
    expect([project.has('a.txt'), project.subjects()]).toEqual([false, ['A', 'Revert "A"']]);
  });

  it('gives the agent the prompt that `lemming prompt` showed', async () => {
    const project = scriptedProject({
      agent: `cp "$PROMPT" "$W/prompt"; ${DONE}`,
      config: { check: 'true' },
    });
    const shown = await project.ok('prompt', 'a');
    await project.work();
    expect(project.seen('prompt')?.trim()).toBe(shown);
  });
});
