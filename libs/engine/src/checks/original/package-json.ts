import { readManifest } from '../manifest.js';
import { soundsLikeBuild, soundsLikeCheck } from './test-files.js';

const RUNNER_SETTINGS = ['jest', 'mocha', 'ava', 'tap', 'nyc', 'c8'];

/** The scripts that `words` name or that sound like a check, with those that they call and npm runs around them. */
export function checkScripts(
  scripts: Readonly<Record<string, string>>,
  words: ReadonlySet<string>,
): Set<string> {
  const names = new Set(Object.keys(scripts).filter((name) => words.has(name) || soundsLikeCheck(name)));
  for (const name of names) {
    for (const word of [`pre${name}`, `post${name}`, ...(scripts[name]?.split(/[^\w:.-]+/) ?? [])])
      if (Object.hasOwn(scripts, word)) names.add(word);
  }
  return new Set([...names].filter((name) => !soundsLikeBuild(name)));
}

/** The new package.json with the old test scripts and runner settings. */
export function withOldScripts(before: string, after: string, words: ReadonlySet<string>): string {
  const [old, now = {}] = [readManifest(before || '{}'), readManifest(after)];
  // One that did not parse defined no check, and the task may be to mend it.
  if (!old) return withOldScripts(JSON.stringify(now), after, words);
  const guarded = checkScripts(old.scripts ?? {}, words);
  // A new script runs unasked only around an old one, or through a pattern such as `test:*`.
  const runsUnasked = (name: string): boolean =>
    name.startsWith('test') || guarded.has(name.replace(/^(pre|post)/, ''));
  const scripts = [
    ...Object.entries(now.scripts ?? {}).filter(([name]) => !guarded.has(name) && !runsUnasked(name)),
    ...Object.entries(old.scripts ?? {}).filter(([name]) => guarded.has(name)),
  ].sort(([one], [other]) => (one < other ? -1 : 1));
  const rest = Object.entries(now).filter(([key]) => key !== 'scripts' && !RUNNER_SETTINGS.includes(key));
  const settings = RUNNER_SETTINGS.map((key): [string, unknown] => [key, old[key]]);
  return JSON.stringify(
    Object.fromEntries([...rest, ...settings, ['scripts', Object.fromEntries(scripts)]]),
    undefined,
    2,
  );
}
