import { IN_SANDBOX } from '@lemming/queue/job.js';
import type { Runner } from '@lemming/runners/runner.js';
import { detectCommands } from '../checks/detect.js';
import type { Hook } from '../hooks/hook.js';
import { type AgentCall, type AgentEnd, runAgent } from '../jobs/run-agent.js';
import type { Choice } from '../loop/runner-pool.js';
import { hookPrompt } from '../prompts/hook-prompt.js';
import type { Attempt } from './attempt.js';

/** Runs one hook on `commit`. A script needs no runner, so one is chosen only for a prompt. */
export async function runHook(
  attempt: Attempt,
  hook: Hook,
  job: Pick<AgentCall, 'commit' | 'onSave'> & { readonly choose: () => Choice | Promise<Choice> },
): Promise<AgentEnd> {
  const { run, record } = attempt;
  const { project, workspace } = run;
  const { commit, onSave } = job;
  attempt.signal.throwIfAborted();
  attempt.show(`hook ${hook.name}`);
  const result = record.status === 'failed' ? 'failed' : 'completed';
  const changed = record.change?.files.map(({ path }) => path) ?? [];
  const input = {
    home: run.services.operator.home,
    project,
    roadmap: run.roadmap.last,
    task: attempt.current,
    result,
    changed,
  } as const;
  const commands =
    hook.stage === 'review'
      ? await detectCommands(workspace && commit ? { workspace, commit } : project, attempt.config)
      : {};
  const end = await runAgent(attempt, {
    role: hook.stage,
    title: `Hook ${hook.name}`,
    choice: hook.kind === 'script' ? scriptChoice(hook) : await job.choose(),
    // A script finds the paths that changed at LEMMING_PROMPT_FILE, one a line.
    prompt: hook.kind === 'script' ? changed.map((path) => `${path}\n`).join('') : hookPrompt(hook, input),
    env: { LEMMING_HOOK: hook.name, LEMMING_TASK_RESULT: result },
    commit,
    onSave,
    ...commands,
  });
  if (end.failure) attempt.warn(`The hook ${hook.name} did not finish. ${end.failure.reason}`);
  return end;
}

function scriptChoice(hook: Hook): Choice {
  const script = hook.text.startsWith('#!') ? hook.text : `#!/bin/sh\n${hook.text}`;
  const runner: Runner = {
    name: hook.name,
    credential: { kind: 'none', id: 'script' },
    reportsTools: false,
    plan: async ({ prompt }) => ({
      launch: {
        argv: [`${IN_SANDBOX.home}/hook`],
        env: {},
        prompt,
        files: { hook: script },
        hostLogin: true,
      },
      gateway: { runnerHosts: [] },
      secrets: [],
      reader: { line: (_stream, text) => [{ type: 'text', text }], modelResponse: () => [], exit: () => [] },
      finish: async () => {},
    }),
  };
  return { runner, command: hook.path, args: [], script: true };
}
