import { isAlive, scriptedProject } from '../support/scripted-run.js';
import { until } from '../support/until.js';

const DONE = 'echo "$ID" > "$ID.txt"; lemming complete "$ID"';
const HANGS_ONCE = `if [ $CALL = 1 ]; then echo x > early.txt; echo $PPID > "$W/parent"; echo $$ > "$W/p"; mv "$W/p" "$W/pid"; exec sleep 600; fi; ${DONE}`;

describe('a run that is cut short', () => {
  it.each(['SIGKILL', 'SIGTERM', 'SIGINT'])(
    'by %s leaves no agent, spends no attempt and loses no file',
    async (signal) => {
      const project = scriptedProject({ agent: HANGS_ONCE, config: { retries: 1 } });
      const run = project.startWork();
      await project.awaitSign('pid');
      run.child.kill(signal);
      expect((await run.ended).code).not.toBe(0);
      await until(() => !isAlive(project.seen('pid')));
      expect((await project.work()).code).toBe(0);
      expect([project.has('early.txt'), project.subjects(), (await project.task('a')).attempts]).toEqual([
        true,
        ['Task a'],
        1,
      ]);
    },
  );

  it('by the death of its sandbox goes on at once', async () => {
    const project = scriptedProject({ agent: HANGS_ONCE, config: { retries: 1 } });
    const run = project.startWork();
    await project.awaitSign('pid');
    process.kill(Number(project.seen('parent')), 'SIGKILL');
    expect((await run.ended).code).toBe(0);
    expect([isAlive(project.seen('pid')), project.has('early.txt')]).toEqual([false, true]);
  });

  it('keeps count of what was spent, and heeds what a person says before the next run', async () => {
    const project = scriptedProject({
      tasks: { a: 'A', b: { needs: [] } },
      agent: `[ $CALL = 1 ] || exit; emit '{"type":"usage","usage":{"input":9,"output":0,"cached":0,"cost":2}}'; exec sleep 600`,
    });
    const run = project.startWork();
    const spent = async () => JSON.parse(await project.ok('report', '--json')).totals.cost;
    await until(async () => (await spent()) === 4);
    run.child.kill('SIGKILL');
    await run.ended;
    await project.ok('fail', 'a');
    await project.ok('complete', 'b');
    await project.work();
    expect([await project.statuses(), project.calls().length, await spent()]).toEqual([
      { a: 'failed', b: 'completed' },
      2,
      4,
    ]);
  });

  it.each([
    ['does not call the agent again', 'SIGKILL', ['edit', 'a', '--description', 'Task a'], ['a']],
    [
      'calls it again if the task was rewritten',
      'SIGKILL',
      ['edit', 'a', '--description', 'Other'],
      ['a', 'a'],
    ],
    ['does not call it again for a bare retry', 'SIGTERM', ['retry', 'a'], ['a']],
    ['calls it again for feedback', 'SIGTERM', ['retry', 'a', 'Use tabs'], ['a', 'a']],
  ])('during the check %s', async (_what, signal, command, calls) => {
    const project = scriptedProject({ agent: DONE });
    await project.ok(
      'config',
      'set',
      'check',
      project.runnerOf('[ -e "$W/checking" ] || { touch "$W/checking"; sleep 600; }'),
    );
    const run = project.startWork();
    await project.awaitSign('checking');
    run.child.kill(signal);
    await run.ended;
    await project.ok(...command);
    expect((await project.work()).code).toBe(0);
    expect([project.calls(), (await project.task('a')).verdict]).toEqual([calls, 'verified']);
  });

  it('during the roadmap hook does the hook again before the next task', async () => {
    const project = scriptedProject({
      tasks: { a: 'A', b: 'B' },
      config: { hooks: ['roadmap'] },
      agent: `if [ "$LEMMING_HOOK" ]; then [ -e "$W/hook" ] || { touch "$W/hook"; sleep 600; }; exit; fi; ${DONE}`,
    });
    const run = project.startWork();
    await project.awaitSign('hook');
    run.child.kill('SIGKILL');
    await run.ended;
    expect((await project.work()).code).toBe(0);
    expect(project.calls()).toEqual(['a', 'roadmap', 'roadmap', 'b', 'roadmap']);
  });
});
