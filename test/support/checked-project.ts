import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { judge } from '@lemming/engine/checks/judge.js';
import type { CheckJob, CheckRequest } from '@lemming/engine/checks/judgement.js';
import { openCheckout } from '@lemming/workspace/checkout.js';
import { scratch, scratchRepo } from './scratch.js';
import { bench, type Edit, fill } from './workspace.js';

type Options = Partial<CheckRequest['config']> & { waiver?: string };

/** A repository whose changes are judged by its real test runner, in a checkout of the check's own. */
export async function checkedProject(files: Record<string, string>, subfolder = '') {
  const { workspace, sharedDir, attempt } = await bench(join(scratchRepo(files), subfolder));
  const box = scratch();
  const checkout = openCheckout(box);

  async function run({ commit = '', command, setup }: CheckJob) {
    await fill(workspace, checkout, commit);
    const shell = (script: string) => {
      const env = { ...process.env, CI: 'true', NODE_OPTIONS: '', PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1' };
      const options = { cwd: join(box, subfolder), env, encoding: 'utf8' } as const;
      const { status, stdout, stderr } = spawnSync('sh', ['-c', `exec 2>&1\n${script}`], options);
      return { code: status ?? 1, output: stdout + stderr, seconds: 0 };
    };
    const installed = setup && shell(setup.command);
    if (installed?.code) return { kind: 'setup-failed', ...installed } as const;
    return { kind: 'exited', ...shell(command) } as const;
  }

  /** `result` is the verdict, or why there is none. `runs` are the trees that the check really ran on. */
  return async (edit: Edit, { waiver, ...config }: Options = {}) => {
    const judgement = await judge({
      subject: { workspace, change: await attempt(edit) },
      config: { checks: 'gate', ...config },
      waiver,
      sharedDir,
      environment: '',
      run,
    });
    const runs = judgement.checks.filter(({ reused }) => !reused).map(({ on }) => on);
    if (judgement.kind === 'accepted')
      return { result: judgement.verdict, said: judgement.warnings.join('\n'), red: judgement.red, runs };
    return { result: judgement.kind, said: 'note' in judgement ? judgement.note : judgement.message, runs };
  };
}
