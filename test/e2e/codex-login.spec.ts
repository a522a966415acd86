import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { filesWith } from '../support/files-with.js';
import { scratch, writeFiles } from '../support/scratch.js';
import { scriptedProject } from '../support/scripted-run.js';
import { until } from '../support/until.js';

const RENEWED = 'made-up-renewed-token';
const login = (refresh_token: string) =>
  JSON.stringify({
    tokens: { id_token: 'made-up-id', access_token: 'made-up-access', refresh_token, account_id: 'one' },
  });

/** A stand-in for codex that renews its login, and runs `script` once Lemming has stored the new one. */
function renewingProject(script: string) {
  const home = scratch({ 'codex/auth.json': login('made-up-first-token') });
  const stored = join(home, 'codex/auth.json');
  const bin = scratch();
  writeFiles(bin, {
    codex: `#!/bin/sh
      ID=$LEMMING_PARENT_TASK_ID; sleep 0.2
      echo '${login(RENEWED)}' > ~/.codex/auth.json
      until grep -q renewed ${stored}; do sleep 0.02; done
      ${script}`,
  });
  chmodSync(join(bin, 'codex'), 0o755);
  const project = scriptedProject({
    agent: '',
    config: { runner: 'codex', retries: 1 },
    env: { LEMMING_HOME: home, PATH: `${bin}:${process.env.PATH}` },
  });
  return { ...project, stored, isRenewed: () => readFileSync(stored, 'utf8').includes(RENEWED) };
}

describe('a codex login that is renewed during an attempt', () => {
  it('is stored before the attempt ends, so that a crash cannot lose it', async () => {
    const project = renewingProject('sleep 600');
    const run = project.startWork();
    await until(project.isRenewed);
    run.child.kill('SIGKILL');
    await run.ended;
    expect(project.isRenewed()).toBe(true);
  });

  it('is in no log or note, and the rest of the work lands', async () => {
    const project = renewingProject(`cat ~/.codex/auth.json; echo clean > clean.txt
      lemming progress $ID "It is $(cat ~/.codex/auth.json)"; lemming complete $ID`);
    expect((await project.work()).code).toBe(0);
    expect(await project.ok('logs', 'a')).toContain('"refresh_token":"[redacted]","account_id":"one"');
    expect(filesWith(RENEWED, project.home, project.folder)).toEqual([project.stored]);
    expect(project.has('clean.txt')).toBe(true);
  });

  it('does not land', async () => {
    const project = renewingProject(`echo ${RENEWED} > leak.txt; lemming complete $ID`);
    expect((await project.work()).code).toBe(1);
    expect((await project.task('a')).reason).toMatch(/secret/);
    expect(project.has('leak.txt')).toBe(false);
  });
});
