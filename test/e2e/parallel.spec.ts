import { scriptedProject } from '../support/scripted-run.js';

const FREE = { needs: [] };
const BOTH_STARTED = 'touch "$W/$ID"; await a; await b';

describe('parallel tasks', () => {
  it('starts a task when its own needs have landed, with no barrier', async () => {
    const project = scriptedProject({
      tasks: { slow: FREE, quick: FREE, next: { needs: ['quick'] } },
      agent: `[ $ID = slow ] && await next; [ $ID = next ] && test -e quick.txt && touch "$W/next"; echo x > $ID.txt; lemming complete $ID`,
    });
    expect((await project.work()).code).toBe(0);
    expect(project.subjects().toSorted()).toEqual(['Task next', 'Task quick', 'Task slow']);
  });

  it("keeps to a runner's limit", async () => {
    const project = scriptedProject({
      tasks: { a: FREE, b: FREE },
      env: { LEMMING_RUNNER_LIMITS: 'sh=1' },
      config: { retries: 1 },
      agent: 'mkdir "$W/only" || exit 1; sleep 1; rmdir "$W/only"; lemming complete $ID',
    });
    expect((await project.work()).code).toBe(0);
  });

  it('never lands two changes that pass alone and fail together', async () => {
    const project = scriptedProject({
      tasks: { a: FREE, b: FREE },
      config: { check: 'test $(ls *.txt | wc -l) -lt 2', retries: 1 },
      agent: `${BOTH_STARTED}; echo x > $ID.txt; lemming complete $ID`,
    });
    expect((await project.work()).code).toBe(1);
    expect(Object.values(await project.statuses()).toSorted()).toEqual(['completed', 'failed']);
    expect(project.has('a.txt')).toBe(!project.has('b.txt'));
  });

  const clashing = (resolve) =>
    scriptedProject({
      tasks: { a: { ...FREE, description: 'Paint it red' }, b: { ...FREE, description: 'Paint it blue' } },
      files: { 'colour.txt': 'none\n' },
      config: { retries: 1 },
      agent: `${BOTH_STARTED}; if [ $CALL = 1 ]; then echo $ID > colour.txt; else cp "$PROMPT" "$W/prompt"; ${resolve}; fi; lemming complete $ID`,
    });

  it('gives a conflict to an integrator that sees both tasks', async () => {
    const project = clashing('grep -q "<<<<<<<" colour.txt && echo purple > colour.txt');
    expect((await project.work()).code).toBe(0);
    expect(project.read('colour.txt')).toBe('purple\n');
    const section = project.seen('prompt')?.split('Resolve a conflict')[1];
    expect(section).toContain(project.subjects()[0]);
  });

  it('blocks the task, and keeps its work, if markers remain', async () => {
    const project = clashing('true');
    expect((await project.work()).code).toBe(1);
    const blocked = (await project.status()).tasks.find(({ status }) => status === 'blocked');
    expect(project.read('colour.txt')).toMatch(/^[ab]\n$/);
    expect(await project.ok('diff', blocked.id)).toContain(`+${blocked.id}`);
  });
});
