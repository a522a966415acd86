import { posix } from 'node:path';
import type { Setup } from '@lemming/queue/job.js';
import type { Config } from '@lemming/roadmap/schema.js';
import { fingerprint } from './fingerprint.js';
import { listFiles, type Source } from './source.js';
import { node } from './toolchains/node.js';
import { cargo, go, make } from './toolchains/others.js';
import { python } from './toolchains/python.js';
import type { Toolchain } from './toolchains/toolchain.js';

type Settings = Pick<Config, 'check' | 'setup'>;

const LANGUAGES = [node, python, go, cargo];
/** A setup that a person wrote may be for any language. */
const ANY_LOCKFILE =
  /(^|\/)(package\.json|Gemfile|composer\.json|mix\.exs|pom\.xml|pubspec\.yaml|Package\.swift|environment\.ya?ml)$|\.(lock|lockfile|gemspec|gradle|gradle\.kts|csproj)$/;

export interface Commands {
  readonly check?: string;
  readonly setup?: Setup;
}

const given = (command: string | undefined): string | undefined => command?.trim() || undefined;
const isOff = (command: string): boolean => command.toLowerCase() === 'off';

/** What an agent is told of the project's check, and what installs its dependencies. */
export async function detectCommands(source: Source, config: Settings): Promise<Commands> {
  const checks = await checksOf([source], config);
  const commands = await Promise.all(checks.map((toolchain) => toolchain.check(source)));
  return { check: given(commands.join(' && ')), setup: await detectSetup(source, config) };
}

export const isDetected = (config: Settings): boolean => given(config.check) === undefined;

/**
 * The checks that any of these versions of a project has: the one that is set, else one for each language.
 * A Makefile mostly wraps those, so it counts only where there is none.
 */
export async function checksOf(versions: readonly Source[], config: Settings): Promise<Toolchain[]> {
  const command = given(config.check);
  if (command) return isOff(command) ? [] : [{ name: 'set', check: async () => command }];
  const found = new Set<Toolchain>();
  for (const source of versions) {
    const languages = [];
    for (const toolchain of LANGUAGES) if (await toolchain.check(source)) languages.push(toolchain);
    for (const toolchain of languages) found.add(toolchain);
    if (languages.length === 0 && (await make.check(source))) found.add(make);
  }
  return [...found];
}

export async function detectSetup(source: Source, config: Settings): Promise<Setup | undefined> {
  const command = given(config.setup);
  if (command) {
    if (isOff(command)) return undefined;
    const named = new Set(command.split(/[\s'"=;&|<>()]+/).map((word) => posix.normalize(word)));
    const counts = (path: string): boolean =>
      named.has(path) || ANY_LOCKFILE.test(path) || isLockfile(LANGUAGES, path);
    return setupOf(source, command, counts);
  }
  // In the user's own folder, a detected setup would replace what they installed.
  if ('folder' in source) return undefined;
  const steps = await Promise.all(LANGUAGES.map(async (toolchain) => toolchain.setup?.(source)));
  const used = LANGUAGES.filter((_, at) => steps[at]);
  if (used.length === 0) return undefined;
  const commands = steps.flatMap((step) => step?.command ?? []);
  return setupOf(source, commands.join(' && '), (path) => isLockfile(used, path), steps);
}

const isLockfile = (toolchains: readonly Toolchain[], path: string): boolean =>
  toolchains.some(({ lockfiles }) => lockfiles?.test(path));

async function setupOf(
  source: Source,
  command: string,
  counts: (path: string) => boolean,
  more?: unknown,
): Promise<Setup> {
  const lockfiles = [...(await listFiles(source))].filter(([path]) => counts(path));
  return { command, key: fingerprint([command, lockfiles, more]), required: false };
}
