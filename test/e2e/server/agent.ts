import { execFile } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch, scratchRepo } from '../../support/scratch.js';
import { cleanEnv, LEMMING } from '../../support/server-process.js';
import type { Server } from '../../support/server.js';
import { until } from '../../support/until.js';

export const PROJECT = '/api/projects/-';

/** A repository whose runner is a script. It can be held at work, or made to ask until its prompt holds MY-ANSWER. */
export function scriptedProject(extraLine = '') {
  const outside = scratch();
  const script = join(outside, 'agent.sh');
  const hold = join(outside, 'hold');
  const ask = join(outside, 'ask');
  const starts = join(outside, 'starts');
  writeFileSync(
    script,
    `id=$LEMMING_PARENT_TASK_ID
echo "working on $id"
echo "$id" >> "$id.txt"
${extraLine}
echo "$id" >> ${starts}
while [ -e ${hold} ]; do sleep 0.05; done
if [ -e ${ask} ] && ! grep -q MY-ANSWER "$LEMMING_PROMPT_FILE"; then exec lemming ask 'Which one?'; fi
lemming complete "$id"
`,
  );
  const folder = scratchRepo();
  const config = { runner: `sh ${script}`, hooks: [], check: 'off' };
  writeFileSync(join(folder, 'tasks.yml'), `config: ${JSON.stringify(config)}\ntasks: []\n`);
  return {
    folder,
    hold: () => writeFileSync(hold, ''),
    ask: () => writeFileSync(ask, ''),
    release: () => [hold, ask].forEach((flag) => rmSync(flag, { force: true })),
    starts: () => (existsSync(starts) ? readFileSync(starts, 'utf8').trim().split('\n') : []),
  };
}

export async function addTask(server: Server, description: string, fields = {}): Promise<string> {
  const { status, body } = await server.api('POST', `${PROJECT}/tasks`, { description, ...fields });
  expect({ status, body }).toMatchObject({ status: 201 });
  expect(body.not_started).toBeUndefined();
  return body.id;
}

export async function statusAtEnd(server: Server, id: string): Promise<string> {
  return (await server.api('GET', `${PROJECT}/tasks/${id}/wait?timeout=90`)).body.task.status;
}

export async function untilIdle(server: Server) {
  await until(async () => !(await server.api('GET', `${PROJECT}/loop`)).body.running);
}

/** Runs the CLI. It does not reject on a failure. */
export function lemming({ folder, home }: { folder: string; home: string }, args: string[], env = {}) {
  return new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
    execFile(
      process.execPath,
      [LEMMING, ...args],
      { cwd: folder, env: cleanEnv(home, env) },
      (error, stdout, stderr) => resolve({ code: Number(error?.code ?? 0), stdout, stderr }),
    );
  });
}
