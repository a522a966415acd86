import type { Trial } from './trial.js';

/** Whether a check that could not run is for the agent to mend, and not for the operator. */
export async function isChangesFault(
  current: Trial,
  baseline: (() => Promise<Trial | undefined>) | undefined,
): Promise<boolean> {
  const { obstacle, command, setup } = current;
  if (obstacle?.kind === 'network') return false;
  // In place there is no earlier tree to ask.
  if (!baseline) return obstacle?.kind === 'timed-out' || obstacle?.kind === 'out-of-memory';
  const before = await baseline();
  if (before && before.result !== 'no-tests') return before.result !== 'could-not-run';
  // The check is new. A tool that its own command needs is the sandbox's to have; one that a script calls is not.
  return obstacle?.kind !== 'missing' || !`${command} ${setup}`.split(/\s+/).includes(obstacle.program);
}

/** One line for the operator. */
export function remedyFor({ command, obstacle, output }: Trial): string {
  const said = output.split('\n').filter(Boolean).slice(-4).join(' ').slice(-400);
  const [cause, remedy] = ((): [string, string] => {
    switch (obstacle?.kind) {
      case 'missing':
        return [
          `${obstacle.program} is missing.`,
          'Name an image that has it, or install it with `lemming config set setup COMMAND`',
        ];
      case 'timed-out':
        return ['it passed its time limit.', 'Raise `time_limit`'];
      case 'out-of-memory':
        return ['it ran out of memory.', "Raise the operator's `memory_mb` setting"];
      case 'network':
        return ['its setup could not reach the network.', 'See the log for a host to allow, and run again'];
      case 'setup-failed':
        return [said, 'Mend that, or change it with `lemming config set setup COMMAND`'];
      default:
        return [said, 'Mend that'];
    }
  })();
  return `The check \`${command}\` could not run: ${cause} ${remedy}, or set another with \`lemming config set check COMMAND\`.`.replaceAll(
    '\n',
    ' ',
  );
}
