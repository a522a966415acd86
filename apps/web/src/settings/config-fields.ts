import type { Config } from '@lemming/roadmap/schema.js';

/** Hooks have a section of their own. */
export type Setting = Exclude<keyof Config, 'hooks'>;

export interface SettingField {
  label: string;
  hint?: string;
  placeholder?: string;
  /** A list is one entry a line. */
  kind: 'text' | 'runner' | 'command' | 'count' | 'amount' | 'list' | { options: Record<string, string> };
}

const NO_LIMIT = { kind: 'amount', placeholder: 'No limit' } as const;

export const FIELDS: Record<Setting, SettingField> = {
  runner: { label: 'Runner', kind: 'runner', placeholder: 'The first that has credentials' },
  model: { label: 'Model', kind: 'text', placeholder: 'The runner’s default' },
  effort: {
    label: 'Effort',
    kind: {
      options: { '': 'The runner’s default', low: 'Low', medium: 'Medium', high: 'High', ultra: 'Ultra' },
    },
  },
  fallback: {
    label: 'Fallback runners',
    kind: 'list',
    placeholder: 'None',
    hint: 'One a line. They take over on a usage limit or after a failed check.',
  },
  check: { label: 'Check', kind: 'command', placeholder: 'Detected', hint: 'A shell command, or “off”.' },
  setup: {
    label: 'Set-up',
    kind: 'command',
    placeholder: 'Detected',
    hint: 'Installs what the check needs.',
  },
  checks: {
    label: 'When the check fails',
    kind: { options: { gate: 'Nothing lands', advisory: 'It lands, and the result is recorded' } },
  },
  protect: {
    label: 'Protected paths',
    kind: 'list',
    placeholder: 'None',
    hint: 'One pattern a line. Changes to them never land.',
  },
  retries: { label: 'Attempts per task', kind: 'count' },
  parallel: { label: 'Tasks at once', kind: 'count' },
  time_limit: {
    label: 'Time limit (minutes)',
    kind: 'amount',
    hint: 'For each agent run, hook and check. 0 is none.',
  },
  idle_limit: {
    label: 'Idle limit (minutes)',
    kind: 'amount',
    hint: 'For an agent that has gone silent. 0 is none.',
  },
  max_added_tasks: { label: 'Tasks that agents may add in a run', kind: 'count' },
  max_task_cost: { label: 'Cost per task (US$)', ...NO_LIMIT },
  max_run_cost: { label: 'Cost per run (US$)', ...NO_LIMIT },
  max_task_tokens: { label: 'Tokens per task', ...NO_LIMIT },
  max_run_tokens: { label: 'Tokens per run', ...NO_LIMIT },
  max_task_time: { label: 'Minutes per task', ...NO_LIMIT },
  max_run_time: { label: 'Minutes per run', ...NO_LIMIT },
};

export const GROUPS: { title: string; hint: string; settings: Setting[] }[] = [
  {
    title: 'Agent',
    hint: 'What does the work, unless a task names its own.',
    settings: ['runner', 'model', 'effort', 'fallback'],
  },
  {
    title: 'Checks',
    hint: 'What a change must pass before it lands.',
    settings: ['check', 'setup', 'checks', 'protect'],
  },
  {
    title: 'Limits',
    hint: 'How hard a run tries.',
    settings: ['retries', 'parallel', 'time_limit', 'idle_limit', 'max_added_tasks'],
  },
  {
    title: 'Budget',
    hint: 'Work stops at a cap, and can be resumed.',
    settings: [
      'max_task_cost',
      'max_run_cost',
      'max_task_tokens',
      'max_run_tokens',
      'max_task_time',
      'max_run_time',
    ],
  },
];

export function textsOf(config: Config): Record<Setting, string> {
  const settings = Object.keys(FIELDS) as Setting[];
  return Object.fromEntries(settings.map((key) => [key, [config[key] ?? ''].flat().join('\n')])) as Record<
    Setting,
    string
  >;
}

/** An empty field is null, which puts back the default. */
export function valueOf(key: Setting, text: string): string | number | string[] | null {
  const { kind } = FIELDS[key];
  if (kind === 'list')
    return text
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean);
  if (!text.trim()) return null;
  return kind === 'count' || kind === 'amount' ? Number(text) : text.trim();
}
