import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { LEMMING, startProgram } from '../support/cli.js';
import { describeWith } from '../support/needs.js';
import { scratch } from '../support/scratch.js';
import { scriptedProject } from '../support/scripted-run.js';
import { until } from '../support/until.js';

describeWith(['namespaces'], "the machine's resources", () => {
  it('stay bounded under 1 GB of output with a 20 MB line, and the log shows the cut and the end', async () => {
    const project = scriptedProject({
      env: { LEMMING_LOG_LIMIT_MB: '30' },
      agent: `head -c 20000000 /dev/zero | tr '\\0' x; echo
        yes 'An ordinary line from a very talkative build, of about eighty characters in all.' | head -c 1000000000
        echo 'The end'; lemming complete $ID; cat /proc/$PPID/status > "$W/s"; mv "$W/s" "$W/supervisor"; await measured`,
    });
    const run = project.startWork();
    await until(() => project.seen('supervisor'), 280_000);
    const peaks = [project.seen('supervisor'), readFileSync(`/proc/${run.child.pid}/status`, 'utf8')].map(
      (status) => Number(/VmHWM:\s*(\d+)/.exec(status ?? '')?.[1]) / 1024,
    );
    project.sign('measured');
    expect((await run.ended).code).toBe(0);
    expect(Math.max(...peaks)).toBeLessThan(200);
    const transcript = readdirSync(project.home, { recursive: true }).find((path) => path.endsWith('.jsonl'));
    expect(readFileSync(join(project.home, transcript), 'utf8').slice(0, 2000)).toContain('2 MB is cut here');
    const log = await project.ok('logs', 'a');
    expect([log.length < 32 * 2 ** 20, log.includes('past the log limit'), log.includes('The end')]).toEqual([
      true,
      true,
      true,
    ]);
  }, 300_000);

  it.each(['agent', 'check'])(
    'pause the run when the disk fills under the %s, and lose nothing',
    async (who) => {
      const disk = scratch();
      const fill = `[ -e "$W/full" ] || { cat /dev/zero > ${disk}/filler; touch "$W/full"; }`;
      const project = scriptedProject({
        tasks: { a: 'A', b: 'B' },
        agent: `[ $CALL = 1 ] && echo $ID > $ID.txt; ${who === 'agent' ? fill : ':'}; lemming progress $ID Wrote; lemming complete $ID`,
      });
      await project.ok('config', 'set', 'check', project.runnerOf(who === 'check' ? fill : ':'));
      const script = `mount -t tmpfs -o size=100m disk "$1" && cp -a . "$1/project" && cd "$1/project" || exit 9
      "$2" "$3" run --retries 1 >&2 && git fsck --no-dangling >&2 && git log --format=%s && cat a.txt b.txt`;
      const run = startProgram(
        ['unshare', '-rm', 'sh', '-c', script, 'sh', disk, process.execPath, LEMMING],
        {
          cwd: project.folder,
          env: { ...project.env, LEMMING_HOME: `${disk}/home` },
        },
      );
      await until(() => /Paused/.test(run.output.stderr) || run.child.exitCode !== null);
      const filler = `/proc/${run.child.pid}/root${disk}/filler`;
      if (statSync(filler, { throwIfNoEntry: false })) rmSync(filler);
      expect(await run.ended).toMatchObject({
        code: 0,
        stdout: 'B\nA\nStart\na\nb\n',
        stderr: expect.stringMatching(/Paused: .*(disk|space)/i),
      });
    },
  );
});
