import { statSync } from 'node:fs';
import { isAbsolute, posix, relative } from 'node:path';
import { isUnderCompose, type Operator } from '@lemming/base/operator.js';
import { Refusal } from '@lemming/base/refusal.js';
import { IN_SANDBOX } from '@lemming/queue/job.js';
import which from 'which';
import type { Words } from './adapter.js';

/** The runner image has these folders too, so a file in them may well be there. */
const SYSTEM_FOLDERS = ['/bin', '/usr/bin', '/etc', '/dev'];
const IN_RUNNER_IMAGE =
  /^(lemming|node|npm|npx|corepack|pnpm|yarn|python3?|pip3?|uvx?|git|make|(ba)?sh|env|curl)$/;

const isWithin = (folder: string, path: string): boolean => !/^\.\.(\/|$)/.test(relative(folder, path));

function onHost(program: string, operator: Operator): string | null {
  return which.sync(program, { nothrow: true, path: operator.env.PATH });
}

/** Refuses a command whose program or script a sandbox will not have. `cli` is the agent CLI that it names. */
export function requireProgram(words: Words, operator: Operator, folder?: string, cli?: string): void {
  const [program] = words;
  const { sandbox, image, agents, mounts } = operator.settings;
  const inProject = program.includes('/') && !isAbsolute(program);
  if (sandbox === 'none') {
    if (inProject || program === 'lemming' || onHost(program, operator)) return;
    throw new Refusal(
      'unavailable',
      `The runner ${program} was not found. Install it, or choose another with --runner.`,
    );
  }
  // Only a sandbox can tell what the operator's own image holds.
  if (image) return;
  const wayOut = isUnderCompose(operator) ? '' : ', or use --sandbox none';
  if (program === cli) {
    if (agents.some((agent) => agent === cli)) return;
    const remedy =
      cli === 'agy'
        ? 'Set LEMMING_IMAGE to an image that has it'
        : `Set LEMMING_AGENTS=${[...agents.filter((agent) => agent !== 'none'), cli].join(',')}`;
    throw new Refusal('unavailable', `The runner image has no ${cli}. ${remedy}${wayOut}.`);
  }
  const shared = [...SYSTEM_FOLDERS, ...mounts.map((mount) => mount.sandbox), ...(folder ? [folder] : [])];
  const found = program.includes('/') || IN_RUNNER_IMAGE.test(program) ? null : onHost(program, operator);
  const hostOnly = [found ?? '', ...words].find(
    (path) => isAbsolute(path) && !shared.some((place) => isWithin(place, path)) && isFile(path),
  );
  if (!hostOnly) return;
  throw new Refusal(
    'unavailable',
    `${hostOnly} is on this machine, but not in the sandbox. Move it into the project and name it by a relative path, or add it to LEMMING_MOUNTS or to your own LEMMING_IMAGE${wayOut}.`,
  );
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** A container has the project at another path, so an absolute path into the project must follow it there. */
export function relocate(words: readonly string[], folder: string, operator: Operator): string[] {
  return words.map((word) =>
    operator.settings.sandbox === 'docker' && isAbsolute(word) && isWithin(folder, word)
      ? posix.join(IN_SANDBOX.folder, relative(folder, word))
      : word,
  );
}
