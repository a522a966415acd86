import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cliProject, GOOD_RUNNER, shellRunner } from '../support/cli.js';
import { describeWith } from '../support/needs.js';
import { scratch, scratchRepo, writeFiles } from '../support/scratch.js';
import { openTerminal } from '../support/terminal.js';

describeWith(['tmux'], 'lemming run in a terminal', () => {
  function withTask(runner: string, env: Record<string, string | undefined> = {}) {
    const folder = scratchRepo();
    const config = { runner, hooks: [], check: 'test -f one.txt' };
    writeFiles(folder, {
      'tasks.yml': JSON.stringify({ config, tasks: [{ id: 'one', description: 'Write a file' }] }),
    });
    return cliProject({ folder, env });
  }

  it('shows the task, its activity and the time, then a summary with the verdict', async () => {
    const gate = scratch();
    const runner = shellRunner(`printf 'Reading \\033]2;hijacked\\007the code\\n'
      until [ -e ${gate}/open ]; do sleep 0.1; done; touch one.txt; lemming complete $ID`);
    const terminal = openTerminal(withTask(runner), 'run');

    await terminal.shows(/\ds \[one] Write a file\s+.*Reading the code\s+0 completed · [\d.]+s elapsed/);
    expect(terminal.title()).not.toContain('hijacked');
    writeFiles(gate, { open: '' });

    const last = await terminal.shows(/exit code 0/);
    expect(last).toMatch(/\[x] \(one\) Write a file \[verified, [^]*1 verified[^]*All tasks completed!/);
    expect(last).not.toContain('elapsed');
  });

  it('keeps showing a task while its roadmap hook runs', async () => {
    const project = withTask(
      shellRunner(
        `if [ "$LEMMING_HOOK" ]; then echo Replanning; sleep 600; fi; touch one.txt; lemming complete $ID`,
      ),
    );
    await project.ok('hooks', 'set', 'roadmap');
    const terminal = openTerminal(project, 'run');

    await terminal.shows(
      /completed successfully[^]*\[one] Write a file\s+Hook roadmap › Replanning\s+1 completed/,
    );

    terminal.press('C-c');
    await terminal.shows(/exit code/);
  });

  it('stops cleanly on Ctrl-C', async () => {
    const project = withTask(shellRunner('echo Working; sleep 600'));
    const terminal = openTerminal(project, 'run');
    await terminal.shows(/Working/);

    terminal.press('C-c');

    await terminal.shows(/exit code 1\b/);
    expect(await project.task('one')).toMatchObject({ status: 'pending', attempts: 0 });
  });

  it.each([
    ['y', 'none', 0],
    ['n', 'docker', 1],
  ])('asks once when there is no engine, and remembers "%s"', async (answer, sandbox, code) => {
    const project = withTask(GOOD_RUNNER, {
      LEMMING_SANDBOX: undefined,
      DOCKER_HOST: `unix://${scratch()}/absent.sock`,
    });
    const first = openTerminal(project, 'run');
    await first.shows(/without a sandbox.*\[y\/N]/);

    first.press(answer, 'Enter');

    await first.shows(new RegExp(`exit code ${code}`));
    expect(readFileSync(join(project.home, 'config.yml'), 'utf8')).toBe(`sandbox: ${sandbox}\n`);
    expect(await openTerminal(project, 'run').shows(/exit code/)).not.toContain('[y/N]');
  });
});
