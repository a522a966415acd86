import type { Workspace } from '@lemming/workspace/workspace.js';
import { despiteHalts, Halt } from '../jobs/halt.js';
import { runChecks } from '../jobs/run-check.js';
import type { Run } from '../loop/run.js';
import type { SideRun } from '../state/run-record.js';
import { withStage } from './reader.js';

/** Whether a command fails on a commit as it stands. Without `check`, it is the project's check. */
export function isRed(run: Run, workspace: Workspace, commit: string, check?: string): Promise<boolean> {
  const { config } = run.roadmap.last;
  return withStage(run, '_validate', async (stage) => {
    const judgement = await despiteHalts(() =>
      runChecks(stage, {
        subject: { workspace, change: { base: commit, commit, files: [] } },
        config: { ...config, check: check ?? config.check, checks: 'advisory' },
      }),
    );
    return judgement.kind === 'rejected' || judgement.red;
  });
}

/** The project's own check on the whole, since tasks may have had checks of their own, or waivers. Lint only warns. */
export async function validate(run: Run, side: SideRun, workspace: Workspace): Promise<Partial<SideRun>> {
  const commit = await workspace.snapshot();
  const red = await isRed(run, workspace, commit);
  const lint = await lintCommand(workspace, commit);
  const unclean =
    lint !== undefined &&
    (await isRed(run, workspace, commit, lint).catch((error: unknown) => {
      if (error instanceof Halt && error.outcome === 'setup-problem') return true;
      throw error;
    }));
  const warning = `\`${lint}\` does not pass on the result.`;
  return {
    phase: 'review',
    red,
    warnings: [...side.warnings.filter((other) => other !== warning), ...(unclean ? [warning] : [])],
  };
}

async function lintCommand(workspace: Workspace, commit: string): Promise<string | undefined> {
  const files = await workspace.readFiles(commit, ['package.json', 'Makefile']);
  if (/"scripts"\s*:\s*\{[^]*?"lint"\s*:/.test(files.get('package.json') ?? ''))
    return 'npm run --if-present lint';
  return /^lint\s*:/m.test(files.get('Makefile') ?? '') ? 'make lint' : undefined;
}
