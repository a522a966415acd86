import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { installed } from '@lemming/base/install.js';
import type { Operator } from '@lemming/base/operator.js';
import type { Executor, Job } from '@lemming/queue/job.js';
import { createExecutor } from '@lemming/sandbox/executor.js';
import { createFolder, startRepository } from './create.js';

const RUNNER = ['node', 'scripted-runner.mjs'];
const CHECK = 'node --test';

export const DEMO_OPTIONS = { retry_delay: 0 };

export function createDemo(folder: string): Promise<void> {
  const source = installed('test', 'examples', 'demo');
  return createFolder(folder, async (draft) => {
    await cp(source, draft, { recursive: true, filter: (path) => path !== join(source, 'tasks.yml') });
    await startRepository(draft);
    await cp(join(source, 'tasks.yml'), join(draft, 'tasks.yml'));
  });
}

function isScripted({ setup, launch: { argv, files } }: Job): boolean {
  const isRunner = RUNNER.every((word, index) => argv[index] === word);
  const isCheck =
    argv.length === 3 && /^(\/bin\/)?sh$/.test(argv[0] ?? '') && argv[1] === '-c' && argv[2] === CHECK;
  return !setup && !files && (isRunner || isCheck);
}

/**
 * Runs the demo with no container. Anyone with a token can add tasks to its roadmap while it runs,
 * so nothing but its own script and check is let through.
 */
export async function unsandboxedDemo(given: Operator): Promise<{ operator: Operator; executor: Executor }> {
  const operator: Operator = { ...given, settings: { ...given.settings, sandbox: 'none' } };
  const executor = await createExecutor(operator);
  const message =
    'The demo has no sandbox, so it runs only its own script. Start the loop again to run this.';
  return {
    operator,
    executor: {
      run: async (job, link, signal) =>
        isScripted(job) ? executor.run(job, link, signal) : { kind: 'cannot-start', message },
      warm: (project, pool) => executor.warm(project, pool),
      preflight: (progress) => executor.preflight(progress),
      close: () => executor.close(),
    },
  };
}
