import type { Operator } from '@lemming/base/operator.js';
import { isRefusal, Refusal } from '@lemming/base/refusal.js';
import type { Adapter, RunnerContext } from './adapter.js';
import { agy } from './clis/agy.js';
import { aider } from './clis/aider.js';
import { claude } from './clis/claude.js';
import { cliAdapter } from './clis/cli-adapter.js';
import { codex } from './clis/codex.js';
import { gemini } from './clis/gemini.js';
import { opencode } from './clis/opencode.js';
import { baseName, splitCommand } from './command-line.js';
import { isSetUpOnHost } from './credentials/login.js';
import { customAdapter } from './custom.js';
import { localAdapter } from './local.js';
import type { Credential, Runner } from './runner.js';

/** In the order in which the default is chosen. */
const CLIS = [agy, aider, claude, codex, gemini, opencode];
/** Matched by their whole name, and tried after the agent CLIs. */
const BUILT_IN: readonly Adapter[] = [localAdapter];

export const RUNNER_NAMES: readonly string[] = [...CLIS, ...BUILT_IN].map(({ name }) => name);

/** Throws a refusal with the remedy if no attempt with this runner could work. */
export async function resolveRunner(
  command: string,
  operator: Operator,
  context: RunnerContext = {},
): Promise<Runner> {
  const words = splitCommand(command);
  const cli = CLIS.find(({ name }) => baseName(words).toLowerCase().startsWith(name));
  const adapter = cli ? cliAdapter(cli) : BUILT_IN.find(({ name }) => name === words[0].toLowerCase());
  // `Claude` is a slip of the hand, and no program has that name.
  const [program, ...args] = words;
  const spelled = program.toLowerCase() === adapter?.name ? adapter.name : program;
  return (adapter ?? customAdapter).resolve([spelled, ...args], operator, context);
}

export type RunnerStatus = { readonly name: string } & (
  | { readonly usable: true; readonly credential: Credential }
  /** One line with the remedy. */
  | { readonly usable: false; readonly problem: string }
);

async function statusOf(name: string, operator: Operator, context?: RunnerContext): Promise<RunnerStatus> {
  try {
    return { name, usable: true, credential: (await resolveRunner(name, operator, context)).credential };
  } catch (error) {
    if (isRefusal(error)) return { name, usable: false, problem: error.message };
    throw error;
  }
}

/** Each known runner with the credential that it would use, or with what it lacks. */
export function explainRunners(operator: Operator, context?: RunnerContext): Promise<RunnerStatus[]> {
  return Promise.all(RUNNER_NAMES.map((name) => statusOf(name, operator, context)));
}

/** The first agent CLI that has a credential, else the built-in agent if a model server answers. */
export async function defaultRunner(operator: Operator, context?: RunnerContext): Promise<string> {
  for (const { name, login } of CLIS) {
    const status = await statusOf(name, operator, context);
    if (status.usable && (status.credential.kind !== 'host-login' || isSetUpOnHost(login, operator)))
      return name;
  }
  for (const { name } of BUILT_IN) if ((await statusOf(name, operator, context)).usable) return name;
  const first = await statusOf(claude.name, operator);
  // Installed, with no sign of a login: its own answer will tell what is missing.
  if (first.usable) return first.name;
  throw new Refusal(
    'unavailable',
    `No runner is set up. ${first.problem} \`lemming doctor\` lists the other runners.`,
  );
}
