import type { Config, Task } from '@lemming/roadmap/schema.js';
import type { Hook } from './hook.js';
import { hookFiles, type HookFolders, hookName, isMask, TASK_TEMPLATE } from './hook-files.js';
import { missingNames } from './names.js';

type HookChoice = HookFolders & { readonly enabled: Config['hooks'] };

const USUAL_NUMBER = 50;
const FIRST_ROADMAP_NUMBER = 90;
/** The places of built-in hooks, which a file without a number inherits. */
const NUMBERS = new Map([
  ['testing', 60],
  ['roadmap', FIRST_ROADMAP_NUMBER],
]);

/**
 * All hooks in the order that they run, read anew at each call. `enabled` is the `hooks` setting: without it, all
 * that no empty file masks are on; with it, those that it names, in its order.
 */
export function discoverHooks({ enabled, ...folders }: HookChoice): Hook[] {
  const chosen = enabled?.map(hookName);
  const found = [...hookFiles(folders)].flatMap(([name, files]) => {
    const file = files.find((each) => !isMask(each));
    if (name === TASK_TEMPLATE || !file) return [];
    const { number = NUMBERS.get(name) ?? USUAL_NUMBER, ...fields } = file;
    const hook: Hook = {
      ...fields,
      stage: name === 'roadmap' || number >= FIRST_ROADMAP_NUMBER ? 'roadmap' : 'review',
      enabled: !file.problem && (chosen ? chosen.includes(name) : file === files[0]),
    };
    const place = chosen?.includes(name) ? chosen.indexOf(name) : (chosen?.length ?? 0);
    return { hook, number, place };
  });
  const late = ({ hook }: { hook: Hook }): number => Number(hook.stage === 'roadmap');
  return found
    .sort(
      (a, b) =>
        late(a) - late(b) || a.place - b.place || a.number - b.number || (a.hook.name < b.hook.name ? -1 : 1),
    )
    .map(({ hook }) => hook);
}

/** The hooks that run for a task, whose own `hooks` stand in for the project's reviews, and why others cannot. */
export function hooksFor(task: Task, project: HookChoice): { hooks: Hook[]; warnings: string[] } {
  const named = [...(project.enabled ?? []), ...(task.hooks ?? [])];
  if (project.enabled && named.length === 0) return { hooks: [], warnings: [] };
  const usual = discoverHooks(project);
  const own = task.hooks ? discoverHooks({ ...project, enabled: task.hooks }) : usual;
  const all = [
    ...own.filter(({ stage }) => stage === 'review'),
    ...usual.filter(({ stage }) => stage === 'roadmap'),
  ];
  const wanted = ({ name }: Hook): boolean => !project.enabled || named.map(hookName).includes(name);
  return {
    hooks: all.filter(({ enabled }) => enabled),
    warnings: [
      ...all
        .filter(wanted)
        .flatMap(({ name, problem }) => (problem ? `The hook ${name} was left out: ${problem}` : [])),
      ...missingNames(all, named).map(
        (name) => `The hook ${name} was left out: it has no file in .lemming/hooks, or an empty one.`,
      ),
    ],
  };
}

/** The user's own template for the task's prompt. */
export function taskTemplate(folders: HookFolders): string | undefined {
  const file = hookFiles(folders).get(TASK_TEMPLATE)?.[0];
  return file?.kind === 'prompt' && file.text.trim() ? file.text : undefined;
}
