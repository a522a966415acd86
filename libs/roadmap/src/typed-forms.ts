import parseDuration from 'parse-duration';
import * as z from 'zod';
import { keyName, misspelt, OLD_KEYS } from './keys.js';
import { configSchema, effortSchema, statusSchema, taskSchema, verdictSchema } from './schema.js';

// The forms that people type, and how each becomes the form in schema.ts. Our reader gives every YAML scalar as
// text; numbers and booleans are listed for editors, which read them as such.

const scalar = z.union([z.string(), z.number(), z.boolean()], { error: 'expected text' });
const text = scalar.transform(String);
const name = text.transform((value) => value.trim());

function reading<Value>(
  expected: string,
  read: (text: string) => Value | undefined,
  usual: z.ZodType<string | number | boolean> = z.number(),
) {
  return z.union([usual, z.string()], { error: `expected ${expected}` }).transform((typed, context) => {
    const value = read(String(typed).trim());
    if (value !== undefined) return value;
    context.addIssue({ code: 'custom', message: `expected ${expected}`, input: typed });
    return z.NEVER;
  });
}

function decimal(typed: string, fits: (value: number) => boolean = () => true): number | undefined {
  const digits = typed.replace(/(?<=\d)_(?=\d)/g, '');
  const value = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(digits) ? Number(digits) : NaN;
  return Number.isFinite(value) && fits(value) ? value : undefined;
}

const NO_LIMIT = /^(none|off|unlimited|0)$/i;
const DURATION = /^(\d+(\.\d+)? *(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?) *)+$/i;

const flag = reading(
  'true or false',
  (typed) => (/^(true|yes|on|false|no|off)$/i.test(typed) ? /^(true|yes|on)$/i.test(typed) : undefined),
  z.boolean(),
);
const number = reading('a number', decimal);
const whole = (least: number) =>
  reading(`a whole number from ${least}`, (typed) =>
    decimal(typed, (value) => Number.isSafeInteger(value) && value >= least),
  );
const amount = reading('a number above 0, or none', (typed) =>
  NO_LIMIT.test(typed) ? 0 : decimal(typed.replace(/^\$/, ''), (value) => value >= 0),
);
const minutes = reading('a time such as 90s, 30m or 2h, or none', (typed) => {
  if (NO_LIMIT.test(typed)) return 0;
  const milliseconds = DURATION.test(typed) ? parseDuration(typed) : null;
  return milliseconds === null ? decimal(typed, (value) => value >= 0) : milliseconds / 60_000;
});
/** "No limit" is the absence of a cap. */
const cap = (form: typeof amount) => form.transform((value) => value || undefined);

function word<Word extends string>(words: readonly Word[], synonyms: Readonly<Record<string, Word>> = {}) {
  const known = new Map([...words.map((each) => [each, each] as const), ...Object.entries(synonyms)]);
  return reading(`one of ${words.join(', ')}`, (typed) => known.get(keyName(typed)), z.enum(words));
}

const entries = z.array(scalar.nullable());
const present = (items: z.output<typeof entries>): string[] =>
  items.flatMap((item) => (item === null ? [] : String(item)));
const listForm = z.union([entries, scalar], {
  error: 'expected a list of texts; put a text with ": " in quotes',
});
const texts = listForm.transform((typed) => (Array.isArray(typed) ? present(typed) : [String(typed)]));
/** A comma inside braces belongs to a glob. */
const names = listForm.transform((typed) =>
  (Array.isArray(typed) ? present(typed) : (String(typed).match(/(?:\{[^{}]*\}|[^,])+/g) ?? [])).flatMap(
    (item) => item.trim() || [],
  ),
);
const choice = text.transform((value) => (value.trim() ? value : undefined));
const command = choice.transform((value) => (value?.trim().toLowerCase() === 'off' ? 'off' : value));

/** A mapping whose keys may be in any letter case and may be left blank. Unknown keys are passed over. */
function mapping<Shape extends Record<string, z.ZodType>>(shape: Shape, error: string) {
  type Blankable = { [Key in keyof Shape]: z.ZodOptional<z.ZodNullable<Shape[Key]>> };
  type Fields = { [Key in keyof Shape]?: z.output<Shape[Key]> };
  const blankable = Object.fromEntries(Object.entries(shape).map(([key, form]) => [key, form.nullish()]));
  return z
    .preprocess(
      (typed, context) => {
        if (typeof typed !== 'object' || typed === null || Array.isArray(typed)) return typed;
        const fields: Record<string, unknown> = {};
        for (const [typedKey, value] of Object.entries(typed)) {
          const key = keyName(typedKey);
          if (value === null) continue;
          if (!Object.hasOwn(shape, key)) {
            const meant = misspelt(key, shape);
            if (meant)
              context.addIssue({ code: 'custom', message: `expected the key ${meant}`, path: [key] });
            continue;
          }
          if (key in fields) context.addIssue({ code: 'custom', message: 'expected only once', path: [key] });
          fields[key] = value;
        }
        return fields;
      },
      z.object(blankable as Blankable, { error }),
    )
    .transform((fields) => fields as Fields);
}

export const settingForms = {
  runner: choice.describe('The agent CLI or command that does the work.'),
  model: choice.describe("The runner's model."),
  effort: word(effortSchema.options).describe('How hard the agent tries.'),
  retries: whole(1).describe('Attempts in all for each task.'),
  parallel: whole(1).describe('Tasks that run at once.'),
  hooks: names.describe('The hooks that run, in order. Absent means all, and [] means none.'),
  check: command.describe('The shell command that judges a change, or off. Absent means detected.'),
  setup: command.describe('The shell command that installs dependencies. Absent means detected.'),
  checks: word(configSchema.shape.checks.unwrap().options).describe('Whether a failed check stops a change.'),
  protect: names.describe('Paths or globs whose changes never land.'),
  fallback: names.describe('Runners that take over, in order, on a usage limit or after a failed check.'),
  time_limit: minutes.describe('For each agent run, hook and check. A bare number is minutes.'),
  idle_limit: minutes.describe('How long an agent may be silent. A bare number is minutes.'),
  max_task_cost: cap(amount).describe('US dollars for one task.'),
  max_task_tokens: cap(amount).describe('Tokens for one task.'),
  max_task_time: cap(minutes).describe('Time for one task. A bare number is minutes.'),
  max_run_cost: cap(amount).describe('US dollars for one run.'),
  max_run_tokens: cap(amount).describe('Tokens for one run.'),
  max_run_time: cap(minutes).describe('Time for one run. A bare number is minutes.'),
  max_added_tasks: whole(0).describe('Tasks that agents and hooks may add in one run.'),
} satisfies Record<keyof typeof configSchema.shape, z.ZodType>;

const STATUS_SYNONYMS = {
  todo: 'pending',
  to_do: 'pending',
  open: 'pending',
  running: 'in_progress',
  done: 'completed',
  complete: 'completed',
  finished: 'completed',
  canceled: 'cancelled',
  skipped: 'cancelled',
} as const;

const taskForms = {
  id: name.describe('Any text. Absent means one made from the description.'),
  description: text.describe('What the agent is to do.'),
  status: word(statusSchema.options, STATUS_SYNONYMS),
  attempts: whole(0),
  progress: texts.describe('Notes, oldest first.'),
  needs: names.describe('Ids that must be completed first. Absent means all tasks above, and [] means none.'),
  runner: settingForms.runner,
  model: settingForms.model,
  check: settingForms.check,
  hooks: names.describe("Its review hooks, in place of the project's. [] means none."),
  oneshot: flag.describe('Whether hooks are left out for it, unless it fails.'),
  category: text,
  criteria: texts.describe('What success means.'),
  files: texts.describe('Files that the task will likely touch.'),
  verdict: word(verdictSchema.options),
  waiver: text,
  warnings: texts,
  reason: text,
  question: text,
  commit: text,
  tokens: number,
  cost: number,
  parent: text.describe('The task that this one came from. It is not a dependency.'),
  parent_tasks_file: text,
  attempt_id: text,
  requested_status: word(taskSchema.shape.requested_status.unwrap().options),
  created_at: number,
  started_at: number,
  last_started_at: number,
  completed_at: number,
  run_time: number,
  superseded_at: number,
  superseded_reason: text,
  needed_by: texts,
} satisfies Record<keyof typeof taskSchema.shape, z.ZodType>;

export const typedTaskSchema = mapping(
  { ...taskForms, [OLD_KEYS.progress]: texts.describe('An older name of progress.') },
  'expected a text, or "description:" and other fields',
);

/** The whole file. `task` is the form of one entry of its list. */
export function typedFileSchema<Entry extends z.ZodType>(task: Entry) {
  return mapping(
    {
      context: text.describe('What every agent is told about the project.'),
      [OLD_KEYS.context]: text.describe('Another name of context.'),
      tasks: z.array(task, { error: 'expected a list, with "- " before each task' }),
      config: mapping(settingForms, 'expected "key: value" lines'),
    },
    'expected the keys context, tasks and config',
  );
}

/** The JSON Schema that editors check tasks.yml with. */
export function editorSchema(): object {
  const file = typedFileSchema(z.union([typedTaskSchema, scalar, z.null()]));
  return z.toJSONSchema(file.meta({ title: 'Lemming roadmap' }), { io: 'input', target: 'draft-7' });
}
