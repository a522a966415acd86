import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '@lemming/base/refusal.js';
import { containersOf, volumesOf } from '../../../../test/support/engine.js';
import { detached, uniqueSleep } from '../../../../test/support/job-processes.js';
import { describeOnBoth, startRig } from '../../../../test/support/sandbox-rig.js';
import { until } from '../../../../test/support/until.js';

const INSTALL = {
  command: 'mkdir -p node_modules; echo run >> node_modules/log',
  key: 'one',
  required: true,
};
const DIE = 'echo work > new.txt; kill -9 $PPID';

describeOnBoth('checkouts', (sandbox) => {
  const leases = (home: string) => {
    const folder = join(home, 'sandboxes', sandbox, 'leases');
    return readdirSync(folder)
      .filter((file) => file.endsWith('.json'))
      .map((file) => join(folder, file));
  };
  const makeOld = (home: string) => {
    for (const file of leases(home))
      writeFileSync(file, readFileSync(file, 'utf8').replace(/"usedAt":[\d.]+/, '"usedAt":1'));
  };

  it('are reset between jobs but keep their dependencies, and set up only for a new key', async () => {
    const rig = await startRig(sandbox);
    const first = await rig.run('echo work > new.txt; rm README.md; exit 1', { setup: INSTALL });
    const second = await rig.run('ls; cat node_modules/log', { setup: INSTALL });
    const third = await rig.run('cat node_modules/log; touch unsaved', {
      setup: { ...INSTALL, key: 'two' },
      saves: false,
    });

    expect(first.setup).toBe(`$ ${INSTALL.command}\n`);
    expect(await rig.savedFile(first, 'new.txt')).toBe('work\n');
    expect(second).toMatchObject({ stdout: 'README.md\nnode_modules\nrun\n', setup: '', have: [rig.commit] });
    expect(third).toMatchObject({ stdout: 'run\nrun\n', saves: [] });
  });

  it('set up again where a reset has removed what the setup built', async () => {
    const rig = await startRig(sandbox, { files: { '.gitignore': 'dist\n' } });
    const job = { setup: { command: 'echo built > dist', key: 'one', required: true }, saves: false };
    await rig.run('true', job);

    expect((await rig.run('cat dist', job)).stdout).toBe('built\n');
  });

  it('are never shared between projects, pools or jobs that run at once', async () => {
    const rig = await startRig(sandbox);
    const busy = rig.start('echo up; sleep 600', { setup: INSTALL });
    await busy.printed('up');
    const beside = await rig.run('ls');
    await busy.stop();
    const others = await Promise.all([rig.run('ls', { pool: 'check' }), rig.run('ls', { project: 'other' })]);

    expect([beside, ...others].map(({ stdout }) => stdout)).toEqual([
      'README.md\n',
      'README.md\n',
      'README.md\n',
    ]);
  });

  it('try a failed setup again, and start only an agent without it', async () => {
    const rig = await startRig(sandbox);
    const setup = { command: 'echo broken >&2; exit 7', key: 'one', required: true };

    expect(await rig.run('echo ran', { setup })).toMatchObject({
      stdout: '',
      result: { kind: 'setup-failed', code: 7 },
    });
    expect(await rig.run('echo ran', { setup: { ...setup, required: false } })).toMatchObject({
      stdout: 'ran\n',
      setup: `$ ${setup.command}\nbroken\n`,
    });
  });

  it('are checkpointed while the program runs', async () => {
    const rig = await startRig(sandbox, { env: { LEMMING_CHECKPOINT_SECONDS: '0.05' } });
    const job = rig.start('echo work > new.txt; sleep 600');

    expect(await until(() => rig.savedFile(job.seen, 'new.txt'))).toBe('work\n');
  });

  it("keep a lost job's work for the job that resumes it", async () => {
    const rig = await startRig(sandbox);
    const lost = await rig.run(DIE);
    const other = await rig.run('ls');
    const resumed = await rig.run('cat new.txt', { resumes: ['unknown', lost.job.id] });

    expect(lost).toMatchObject({ result: { kind: 'lost' }, saves: [] });
    expect(other).toMatchObject({ stdout: 'README.md\n', saves: [] });
    expect(resumed).toMatchObject({ stdout: 'work\n', saves: [{ job: resumed.job.id }] });
  });

  it('save work that nobody resumed before they are reset, and wait while it cannot be stored', async () => {
    const rig = await startRig(sandbox);
    const lost = await rig.run(DIE);
    makeOld(rig.home);
    const unlucky = await rig.run('ls', {
      link: { save: () => Promise.reject(new Error('The API is down.')) },
    });
    makeOld(rig.home);
    const next = await rig.run('ls');

    expect(unlucky).toMatchObject({ stdout: '', result: { kind: 'lost', message: 'The API is down.' } });
    expect(next).toMatchObject({ stdout: 'README.md\n', saves: [{ job: lost.job.id }] });
    expect(await rig.savedFile(next, 'new.txt')).toBe('work\n');
  });

  it('report work that the link refuses, and keep it', async () => {
    const rig = await startRig(sandbox);
    const save = () => Promise.reject(new Refusal('too-large', 'The work is too large.'));
    const refused = await rig.run('head -c 5000000 /dev/urandom > big', { link: { save } });

    expect(refused.result).toEqual({ kind: 'unsaved', message: 'The work is too large.' });
    expect((await rig.run('rm big && echo found', { resumes: [refused.job.id] })).stdout).toBe('found\n');
  });

  it('heal after an agent has wrecked them', async () => {
    const rig = await startRig(sandbox);
    const wreck =
      'find .git -type f -exec sh -c \'chmod u+w "$1"; echo junk > "$1"\' - {} \\; ; mkdir -p a/b; chmod 0 a/b a';
    await rig.run(wreck, { saves: false });
    const healed = await rig.run(
      'ls; git status --short; git log --format=%s; rm -rf .git; echo work > new.txt',
    );

    expect(healed.stdout).toBe('README.md\nStart\n');
    expect(await rig.savedFile(healed, 'new.txt')).toBe('work\n');
  });

  it('outlive a killed worker, whose agent does not', async () => {
    const rig = await startRig(sandbox);
    const sleep = uniqueSleep();
    const other = await rig.inAnotherWorker(
      `echo work > new.txt; ${detached(sleep.command)}; echo up; ${sleep.command}`,
    );
    await until(() => sleep.running() === 2);
    await other.kill();

    await until(() => sleep.running() === 0);
    expect((await rig.run('cat new.txt', { resumes: [other.job.id] })).stdout).toBe('work\n');
  });

  it("end a frozen worker's agent when its job is taken over", async () => {
    const rig = await startRig(sandbox);
    const sleep = uniqueSleep();
    const other = await rig.inAnotherWorker(`echo up; ${sleep.command}`);
    await until(() => sleep.running() === 1);
    other.worker.kill('SIGSTOP');

    expect((await rig.run('ls', { resumes: [other.job.id] })).stdout).toBe('README.md\n');
    await until(() => sleep.running() === 0);
    other.worker.kill('SIGCONT');
    await until(() => other.output().endsWith('lost\n'));
  });

  it("are swept with a dead worker's sandboxes, but not with a live one's or with unsaved work", async () => {
    const rig = await startRig(sandbox, { spareSeconds: 0 });
    const { home } = rig;
    const kept = () =>
      sandbox === 'docker'
        ? volumesOf(home).length / 2
        : readdirSync(join(home, 'sandboxes/none/checkouts')).length;
    const sandboxes = () =>
      sandbox === 'docker' ? containersOf(home) : readdirSync(join(home, 'sandboxes/none/jobs'));
    const [orphan, working] = [uniqueSleep(), uniqueSleep()];
    await rig.run('true', { project: 'idle' });
    const live = rig.start(working.command, { project: 'live' });
    const dead = await rig.inAnotherWorker(
      `echo work > new.txt; echo up; sleep 0.2; kill -STOP $PPID; ${orphan.command}`,
    );
    await until(() => orphan.running() === 1 && working.running() === 1);
    await dead.kill();
    await until(() => sandboxes().length === 2);
    makeOld(home);
    expect(kept()).toBe(3);

    await startRig(sandbox, { home });
    await until(() => kept() === 2 && leases(home).length === 2);
    await until(() => orphan.running() === 0);
    expect([working.running(), sandboxes().length]).toEqual([1, 1]);
    await live.stop();
    expect((await rig.run('cat new.txt', { resumes: [dead.job.id] })).stdout).toBe('work\n');
  });
});
