import { createHash } from 'node:crypto';
import type { Setup } from '@lemming/queue/job.js';
import type { Config } from '@lemming/roadmap/schema.js';
import { listFiles, readFiles, type Source } from './source.js';
import { TOOLCHAINS } from './toolchains.js';

const MANIFESTS = TOOLCHAINS.flatMap(({ manifests }) => manifests);
const READ = [...MANIFESTS, ...TOOLCHAINS.flatMap(({ settings = [] }) => settings)];
const PYTHON_TEST = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;

export interface Commands {
  readonly check?: string;
  readonly setup?: Setup;
}

const isOff = (command: string | undefined): boolean => command?.toLowerCase() === 'off';

/** The project's check and setup: those that are set, else those that its files suggest. */
export async function detectCommands(
  source: Source,
  config: Pick<Config, 'check' | 'setup'>,
): Promise<Commands> {
  const files = await readFiles(source, READ);
  const suggest = (hasPythonTests: boolean) =>
    TOOLCHAINS.map((toolchain) => toolchain.commands(files, hasPythonTests));
  const firstCheck = (hasPythonTests: boolean) => suggest(hasPythonTests).find(({ check }) => check)?.check;
  // Listing every file is the costly part, so it is done only where it can change the answer.
  const check =
    config.check ??
    firstCheck(
      firstCheck(true) !== firstCheck(false) &&
        (await listFiles(source)).some((path) => PYTHON_TEST.test(path)),
    );
  // In the user's own folder, a detected setup would replace what they installed.
  const suggested = 'workspace' in source ? suggest(false).flatMap(({ setup }) => setup ?? []) : [];
  const setup = config.setup ?? suggested.join(' && ');
  const key = createHash('sha256')
    .update(JSON.stringify([setup, MANIFESTS.map((name) => files.get(name))]))
    .digest('hex');
  return {
    check: isOff(check) ? undefined : check,
    setup: setup === '' || isOff(setup) ? undefined : { command: setup, key, required: false },
  };
}
