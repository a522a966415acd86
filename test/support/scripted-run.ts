import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cliProject, shellRunner } from './cli.js';
import { git, scratch, scratchRepo } from './scratch.js';
import { until } from './until.js';

interface Plan {
  /** The agent. `$W` is a folder that it shares with the test, `call` counts its calls, and `emit` prints an event. */
  agent: string;
  /** By id; a task may be just its description. */
  tasks?: Record<string, string | object>;
  config?: object;
  files?: Record<string, string>;
  /** In place of a new repository with `files`. */
  folder?: string;
  env?: Record<string, string>;
}

const PRELUDE = `
emit() { printf '%s\\n' "$1"; }
await() { while [ ! -e "$W/$1" ]; do sleep 0.05; done; }
echo "\${LEMMING_HOOK:-\${LEMMING_STEP:-$ID}}" >> "$W/calls"; CALL=$(grep -c "^$ID$" "$W/calls")
`;

/** A repository with a roadmap, no hooks, and a shell script for its agent, run with `--sandbox none`. */
export function scriptedProject({
  agent,
  tasks = { a: 'Task a' },
  config,
  files,
  folder = scratchRepo(files),
  env,
}: Plan) {
  const witness = scratch({ calls: '' });
  const runnerOf = (script: string) => shellRunner(`W=${witness}${PRELUDE}${script}`);
  const tasksFile = join(folder, 'tasks.yml');
  const list = Object.entries(tasks).map(([id, task]) => ({
    id,
    ...(typeof task === 'string' ? { description: task } : { description: `Task ${id}`, ...task }),
  }));
  writeFileSync(
    tasksFile,
    JSON.stringify({ tasks: list, config: { runner: runnerOf(agent), hooks: [], ...config } }, undefined, 2),
  );
  const cli = cliProject({ folder, env });
  const seen = (name: string) =>
    existsSync(join(witness, name)) ? readFileSync(join(witness, name), 'utf8') : undefined;
  return {
    ...cli,
    tasksFile,
    runnerOf,
    seen,
    /** Runs the roadmap with no delay between attempts. */
    work: (...args: string[]) => cli.run('run', '--retry-delay', '0', ...args),
    startWork: (...args: string[]) => cli.start(['run', '--retry-delay', '0', ...args]),
    calls: () => (seen('calls') ?? '').split('\n').filter(Boolean),
    awaitSign: (name: string) => until(() => seen(name) !== undefined),
    sign: (name: string) => writeFileSync(join(witness, name), ''),
    read: (path: string) => readFileSync(join(folder, path), 'utf8'),
    has: (path: string) => existsSync(join(folder, path)),
    /** Of the commits after the first, oldest first. */
    subjects: () => git(folder, 'log', '--reverse', '--format=%s').split('\n').slice(1),
    statuses: async (...args: string[]) =>
      Object.fromEntries((await cli.status(...args)).tasks.map(({ id, status }) => [id, status])),
  };
}

/** A process that has ended but was not reaped counts as gone. */
export function isAlive(pid: string | undefined) {
  try {
    process.kill(Number(pid), 0);
    return (
      !existsSync(`/proc/${Number(pid)}`) || !/\) Z /.test(readFileSync(`/proc/${Number(pid)}/stat`, 'utf8'))
    );
  } catch {
    return false;
  }
}
