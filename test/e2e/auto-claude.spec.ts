import { setTimeout as sleep } from 'node:timers/promises';
import { cliProject, type Started } from '../support/cli.js';
import { containersOf, removeLeftovers } from '../support/engine.js';
import { type ModelRequest, startModelServer, type Step } from '../support/model-server.js';
import { describeWith } from '../support/needs.js';
import { beforeRemoval, git, scratchRepo, writeFiles } from '../support/scratch.js';
import { until } from '../support/until.js';

const NEEDS = { top: [], left: ['top'], right: ['top'], bottom: ['left', 'right'], web: [], mail: [] };
/** `left` and `right` add a line at the same place. `web` and `mail` take the same port. */
const PARTNER = { left: 'right', right: 'left', web: 'mail', mail: 'web' };
const WORK = `case $ID in
  top) echo top > list.txt;;
  left|right) { grep -x '[a-z]*' list.txt; echo $ID; } | sort -u | sort -r > new; mv new list.txt;;
  bottom) cp list.txt copy.txt;;
  *) rm -f ports/$ID; echo $((80 + $(ls ports | grep -cv '^ssh$'))) > ports/$ID;;
esac; lemming complete $ID`;
const FILES = {
  'ports/ssh': '22\n',
  'unique-ports.sh': 'sleep 0.3; ! sort ports/* | uniq -d | grep .\n',
  Makefile: 'test:\n\tsh unique-ports.sh\nlint:\n\tsleep 1\n',
};
const PLAN = {
  tasks: Object.entries(NEEDS).map(([id, needs]) => ({
    id,
    needs,
    description: `Make ${id}`,
    category: 'general',
    criteria: ['It exists'],
  })),
};
const SURE = {
  root_cause: 9,
  solution: 9,
  evidence: [{ kind: 'reason', note: 'Seen.', file: 'Makefile', line: 1 }],
  falsifiers: ['Ran it.'],
  gaps: [],
};

/** `killIn` names the phases in each of which the run is killed once. */
async function autoRun(killIn: string[]) {
  const kills = new Set(killIn);
  const begun = new Set<string>();
  const answered: string[] = [];
  let run: Started;
  const killedIn = (phase: string) => kills.delete(phase) && run.child.kill('SIGKILL');
  const result = (input: object): Step => ({ tool: 'StructuredOutput', input });

  async function script({ prompt, turn, results, tools }: ModelRequest): Promise<Step> {
    for (const [phase, heading, answer] of [
      ['plan', '# Plan the work', PLAN],
      ['review', '# Review the result', { findings: [] }],
    ] as const) {
      if (!prompt.includes(heading)) continue;
      if (turn > 0 || killedIn(phase)) return { say: 'Done.' };
      answered.push(phase);
      return result(answer);
    }
    if (turn === 0) return { run: 'echo $LEMMING_PARENT_TASK_ID' };
    const id = results[0]?.trim() ?? '';
    if (turn === 1) {
      begun.add(id);
      await until(() => begun.has(PARTNER[id] ?? id));
      return { run: `ID=${id}; ${WORK}` };
    }
    if (prompt.includes('## Resolve a conflict')) killedIn('integrate');
    if (id === 'bottom') killedIn('implement');
    return turn === 2 && tools.includes('StructuredOutput') ? result(SURE) : { say: 'Done.' };
  }

  const model = await startModelServer(script);
  const project = cliProject({
    folder: scratchRepo(FILES),
    env: { ...model.env, LEMMING_SANDBOX: 'docker' },
  });
  beforeRemoval(() => Promise.all([model.close(), removeLeftovers(project.home)]));
  const lastRun = async () => JSON.parse(await project.ok('runs', '--json')).items[0];
  const flags = ['--runner', 'claude', '--effort', 'high', '--parallel', '4', '--retry-delay', '0'];

  for (let args = [...flags, 'Make six parts']; ; args = ['--resume']) {
    run = project.start(['auto', ...args]);
    while (run.child.exitCode === null && run.child.signalCode === null) {
      await sleep(20);
      if (run.output.stderr.includes('Checking the whole.')) killedIn('validate');
      if (run.output.stderr.includes('Handing over')) killedIn('merge');
      if (answered.length > 0 && git(project.folder, 'rev-list', '--count', 'main') === '1') {
        // The user commits meanwhile, so the merge has a tree of its own to check.
        writeFiles(project.folder, { 'mine.txt': 'mine\n' });
        git(project.folder, 'add', 'mine.txt');
        git(project.folder, 'commit', '-m', 'Mine');
      }
    }
    const ended = await run.ended;
    if (ended.code !== null) return { ...project, ended, answered, kills, run: await lastRun() };
  }
}

describeWith(['docker'], 'auto with the real claude CLI', () => {
  it.each([
    ['left alone', []],
    ['killed once in each phase', ['plan', 'implement', 'integrate', 'validate', 'review', 'merge']],
  ])(
    'takes a diamond, a conflict and a pair that fails together to a verified merge, %s',
    async (_how, phases) => {
      const { folder, home, ended, answered, kills, run, status } = await autoRun(phases);
      expect({ ...ended, kills: [...kills] }).toMatchObject({ code: 0, kills: [] });
      expect([run.result, answered]).toEqual(['merged', ['plan', 'review']]);
      expect(git(folder, 'show', 'main:copy.txt')).toBe('top\nright\nleft');
      expect(['web', 'mail'].map((id) => git(folder, 'show', `main:ports/${id}`)).sort()).toEqual([
        '80',
        '81',
      ]);
      const subjects = git(folder, 'log', '--no-merges', '--format=%s').split('\n');
      expect(subjects.sort()).toEqual(
        [...PLAN.tasks.map((task) => task.description), 'Mine', 'Start'].sort(),
      );

      const { tasks } = await status('--run', run.id);
      expect(tasks.map(({ verdict }) => verdict)).toEqual(Array(6).fill('verified'));
      const notes = tasks.flatMap(({ progress }) => progress).join('\n');
      expect(notes).toContain('Clashes with work that landed meanwhile');
      expect(notes).toContain('checked together with work that landed meanwhile');
      await until(() => containersOf(home).length === 0);
    },
    900_000,
  );
});
