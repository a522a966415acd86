import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '@lemming/base/files.js';
import { isRefusal, Refusal } from '@lemming/base/refusal.js';
import type { Services } from '@lemming/engine/services.js';
import type { Project } from '@lemming/roadmap/project.js';
import { defaultRunner, explainRunners, RUNNER_NAMES, resolveRunner } from '@lemming/runners/resolve.js';
import type { Credential } from '@lemming/runners/runner.js';
import { parse as parseEnv } from 'dotenv';
import type { Output } from '../catalog.js';
import { runGit } from '../projects/create.js';
import { trial } from './trial.js';

type Diagnosis = Output<'runDoctor'>;
export type Finding = Diagnosis['findings'][number];

export interface Examination {
  readonly services: Services;
  readonly project?: Project;
  readonly runner?: string;
  /** Leaves out the one short model call that proves the credential. */
  readonly offline?: boolean;
  readonly signal: AbortSignal;
  readonly onFinding?: (finding: Finding) => void;
}

const MODEL_KEY = /^(ANTHROPIC|OPENAI|CODEX|GEMINI|GOOGLE|OPENROUTER|CLAUDE_CODE)_\w*(KEY|TOKEN)$/;

const CREDENTIALS: Record<Credential['kind'], string> = {
  'api-key': 'an API key, which never enters the sandbox',
  subscription: 'your subscription, whose token does enter the sandbox',
  'host-login': "this machine's own login",
  none: 'no credential',
};

/** Looks at each thing that a task needs, in the order in which a run meets them. */
export async function diagnose(exam: Examination): Promise<Diagnosis> {
  const { services, project, signal } = exam;
  const { operator } = services;
  const findings: Finding[] = [];
  const note = (name: string, result: Finding['result'], message: string): void => {
    findings.push({ name, result, message });
    exam.onFinding?.({ name, result, message });
  };
  /** Notes what `look` says, or its refusal. What cannot be tried is skipped, never passed. */
  async function examine(name: string, possible: boolean, look: () => Promise<string>): Promise<boolean> {
    try {
      if (possible) note(name, 'ok', await look());
      else note(name, 'skipped', 'Mend the above first.');
      return possible;
    } catch (error) {
      if (!isRefusal(error)) throw error;
      note(name, 'failed', error.message);
      return false;
    }
  }

  const hasGit = await examine('git', true, async () => (await runGit('.', ['--version'])).trim());
  let config: { runner?: string; model?: string } = {};
  if (project) {
    await examine('roadmap', true, async () => {
      ({ config } = await project.store.read());
      return existsSync(project.tasksFile)
        ? project.tasksFile
        : 'None yet. `lemming add` or `lemming init` starts one.';
    });
    const keys = Object.keys(parseEnv(readText(join(project.folder, '.env')) ?? '')).filter((key) =>
      MODEL_KEY.test(key),
    );
    if (keys.length > 0) {
      const remedy = `To use it, set it in your environment or in ${join(operator.home, '.env')}.`;
      note(
        '.env',
        'warning',
        `The project's .env has ${keys.join(', ')}, which Lemming does not read. ${remedy}`,
      );
    }
  }

  const { sandbox, image = 'the built-in runner image' } = operator.settings;
  if (sandbox === 'none')
    note('isolation', 'warning', 'The sandbox is "none": agents have all your permissions.');
  const hasEngine = await examine('engine', true, async () => {
    await services.executor.preflight((text) => services.observe?.({ type: 'notice', text }));
    return sandbox === 'none'
      ? 'Agents run as processes on this machine.'
      : `Docker answers, and has ${image}.`;
  });
  const hasSandbox = await examine('sandbox', hasGit && hasEngine, async () => {
    await trial(services, { runner: `sh -c 'lemming complete "$LEMMING_PARENT_TASK_ID"'` }, signal);
    return 'A trial task started, and reported back with `lemming`.';
  });

  let runner = exam.runner ?? config.runner;
  let isKnown = false;
  const hasRunner = await examine('runner', true, async () => {
    const context = { folder: project?.folder, model: config.model };
    runner ??= await defaultRunner(operator, context).catch((error: unknown) => {
      if (!isRefusal(error)) throw error;
      throw new Refusal('unavailable', 'None is set up. Any one of those below is enough.', { cause: error });
    });
    const { name, credential } = await resolveRunner(runner, operator, context);
    isKnown = RUNNER_NAMES.includes(name);
    return `${name}, with ${CREDENTIALS[credential.kind]}${credential.source ? ` (${credential.source})` : ''}.`;
  });
  if (runner === undefined) {
    for (const other of await explainRunners(operator))
      if (!other.usable) note(other.name, 'skipped', other.problem);
  }
  if (hasRunner && (exam.offline || !isKnown)) {
    note('credential', 'skipped', isKnown ? 'No model was called.' : 'A custom command is not tried.');
  } else {
    await examine('credential', hasSandbox && hasRunner, async () => {
      await trial(services, { runner, model: config.model }, signal);
      return 'The model answered from inside the sandbox.';
    });
  }
  return { ok: findings.every(({ result }) => result !== 'failed'), findings };
}
