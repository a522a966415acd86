import { Refusal } from '@lemming/base/refusal.js';
import { hookName } from './hook-files.js';
import type { Hook } from './hook.js';

/** Those of the names that no hook has. */
export function missingNames(hooks: readonly Hook[], typed: readonly string[]): string[] {
  return typed.map(hookName).filter((name) => !hooks.some((hook) => hook.name === name));
}

/** Names as they are listed, with `*` for all. One that no hook has is refused, since it would do nothing. */
export function knownNames(hooks: readonly Hook[], typed: readonly string[], what = 'hook'): string[] {
  const all = hooks.map(({ name }) => name);
  if (typed.includes('*')) return all;
  const [missing] = missingNames(hooks, typed);
  if (missing === undefined) return typed.map(hookName);
  throw new Refusal(
    'not-found',
    `There is no ${what} "${missing}". Name one of ${all.join(', ')}, or add your own to .lemming/hooks/.`,
  );
}
