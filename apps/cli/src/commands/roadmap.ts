import { DURATIONS, keyName } from '@lemming/roadmap/keys.js';
import type { Config } from '@lemming/roadmap/schema.js';
import { type Cli, define, FILE_FLAG, JSON_FLAG, textFrom } from '../cli.js';
import { print, printJson, show } from '../output.js';
import { inSandbox, localProject, onHost } from '../session.js';
import { overviewLines } from '../views/overview.js';
import { taskLines } from '../views/task.js';

const RECENTLY_FINISHED = 10;
/** An agent pays for every line that it reads. */
const TASKS_FOR_AN_AGENT = 200;

export function roadmapCommands({ program, call, globals, session }: Cli): void {
  define(program, 'init', 'Keep the roadmap in ./tasks.yml, where you can edit it', 'init').action(
    async () => {
      print((await onHost()).initRoadmap(localProject(await session(), 'init'), globals().tasksFile));
    },
  );

  define(program, 'status', 'Show the roadmap, or one task in full', 'status', 'status 3fa1', 'status --json')
    .argument('[id]', 'a task id, or a prefix that only one task has')
    .option('--brief', 'leave out the descriptions')
    .option(...JSON_FLAG)
    .action(async (id, options) => {
      if (id !== undefined) return show(await call('getTask', { id }), options, taskLines);
      if (options.json) {
        const roadmap = await call('getRoadmap', {});
        const { context: goal, folder: cwd, loop } = roadmap;
        const tasks = options.brief
          ? roadmap.tasks.map(({ description: _description, ...task }) => task)
          : roadmap.tasks;
        return printJson({ ...roadmap, tasks, goal, cwd, loop_running: loop.running });
      }
      const some = {
        tasks: 'open',
        finished: RECENTLY_FINISHED,
        limit: inSandbox() ? TASKS_FOR_AN_AGENT : undefined,
      } as const;
      print(overviewLines(await call('getRoadmap', globals().verbose ? {} : some), options).join('\n'));
    });

  define(
    program,
    'context',
    'Show or set the instructions that every task is given',
    'context "Use TypeScript. Write the test first."',
    'context -f docs/goal.md',
  )
    .alias('goal')
    .argument('[text]')
    .option(...FILE_FLAG)
    .option(...JSON_FLAG)
    .action(async (text, options) => {
      const context = textFrom(text, options.file);
      if (context !== undefined)
        return show(await call('setContext', { context }), options, () => ['Context updated.']);
      show(await call('getContext', {}), options, (shown) =>
        shown.context ? [shown.context.trimEnd()] : [],
      );
    });

  const config = define(
    program,
    'config',
    "Show or change the roadmap's settings",
    'config list',
    'config set runner claude',
  );
  define(config, 'list', 'Show the settings, with defaults filled in', 'config list --json')
    .option(...JSON_FLAG)
    .action(async (options) => show(await call('getConfig', {}), options, configLines));
  define(
    config,
    'set',
    'Change one setting. The value `default` puts back its default',
    'config set check "npm test"',
    'config set time_limit 30m',
    'config set model default',
  )
    .argument('<key>')
    .argument('<value>')
    .option(...JSON_FLAG)
    .action(async (key, value, options) =>
      show(await call('setConfig', { key, value }), options, (config) => [
        `Updated ${keyName(key)} to ${shownSettings(config).get(keyName(key)) ?? 'none'}.`,
      ]),
    );
}

const WHEN_UNSET = {
  runner: '(the first that is set up)',
  model: "(the runner's own)",
  check: '(detected)',
  setup: '(detected)',
  hooks: '(all)',
};

function shownSettings(config: Config): Map<string, string> {
  const shown = (key: string, value: string | number | string[]): string => {
    if (Array.isArray(value)) return value.join(', ') || '(none)';
    if (!DURATIONS.has(key)) return String(value);
    if (!value) return 'none';
    return Number.isInteger(value) ? `${value}m` : `${Math.round(Number(value) * 60)}s`;
  };
  return new Map(
    Object.entries({ ...WHEN_UNSET, ...config }).map(([key, value]) => [key, shown(key, value)]),
  );
}

function configLines(config: Config): string[] {
  return [...shownSettings(config)].map(([key, value]) => `${key}: ${value}`);
}
