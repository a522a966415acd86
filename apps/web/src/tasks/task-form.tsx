import type { Input as InputOf } from '@lemming/commands/catalog.js';
import type { Task } from '@lemming/roadmap/schema.js';
import { useScope } from '../address/address.js';
import { useAction } from '../data/calls.js';
import { type Draft, useDraft } from '../data/draft.js';
import { useRoadmap } from '../data/live-roadmap.js';
import { RunnerInput } from '../settings/runner-input.js';
import { closeDialog } from '../ui/dialog-host.js';
import { FormDialog } from '../ui/dialog.js';
import { Field, Input, TextArea } from '../ui/field.js';
import { NeedsPicker } from './needs-picker.js';

type Key = 'description' | 'needs' | 'runner' | 'model' | 'check';
type Fields = Pick<InputOf<'editTask'>, Key>;

/** A draft holds text, so `needs` goes in as JSON. Empty text stands for a field that is not set. */
function textsOf({
  description = '',
  needs,
  runner = '',
  model = '',
  check = '',
}: Partial<Task>): Record<Key, string> {
  return { description, needs: needs ? JSON.stringify(needs) : '', runner, model, check };
}

const needsOf = (text: string) => (text ? (JSON.parse(text) as string[]) : undefined);

function fieldsOf(texts: [Key, string][]): Fields {
  return Object.fromEntries(
    texts.map(([key, text]) => [key, (key === 'needs' ? needsOf(text) : text) || null]),
  );
}

export function NewTask({ description, onAdded }: { description: string; onAdded: () => void }) {
  const scope = useScope();
  const draft = useDraft(textsOf({ description }));
  const add = useAction('addTask', {
    onDone: () => {
      closeDialog();
      onAdded();
    },
  });
  const { values } = draft;
  const given = (key: Key) => values[key].trim() || undefined;
  const submit = () =>
    add.mutate({
      ...scope,
      description: values.description,
      needs: needsOf(values.needs),
      runner: given('runner'),
      model: given('model'),
      check: given('check'),
    });
  return (
    <FormDialog title="New task" submit="Add task" state={add} onSubmit={submit} onClose={closeDialog}>
      <TaskFields draft={draft} />
    </FormDialog>
  );
}

export function EditTask({ task }: { task: Task }) {
  const scope = useScope();
  const current = useRoadmap().roadmap?.tasks.find(({ id }) => id === task.id) ?? task;
  const draft = useDraft(textsOf(current));
  const edit = useAction('editTask', { onDone: closeDialog });
  function submit() {
    if (draft.changes.length === 0) return closeDialog();
    const fields = fieldsOf(draft.changes.map(({ key, value }) => [key, value.trim()]));
    edit.mutate({
      ...scope,
      id: task.id,
      ...fields,
      seen: fieldsOf(draft.changes.map(({ key, seen }) => [key, seen])),
    });
  }
  return (
    <FormDialog
      title="Edit task"
      submit="Save"
      state={edit}
      draft={draft}
      onSubmit={submit}
      onClose={closeDialog}
    >
      <TaskFields draft={draft} id={task.id} />
    </FormDialog>
  );
}

function TaskFields({ draft, id }: { draft: Draft<Key>; id?: string }) {
  const bind = (key: Key) => ({
    value: draft.values[key],
    onChange: (event: { target: { value: string } }) => draft.set(key, event.target.value),
  });
  return (
    <>
      <Field label="Description">
        <TextArea required className="min-h-24" {...bind('description')} />
      </Field>
      <NeedsPicker
        own={id}
        needs={needsOf(draft.values.needs)}
        onChange={(needs) => draft.set('needs', textsOf({ needs }).needs)}
      />
      <div className="grid grid-cols-2 gap-3">
        <Field label="Runner">
          <RunnerInput placeholder="The project’s" {...bind('runner')} />
        </Field>
        <Field label="Model">
          <Input placeholder="The project’s" {...bind('model')} />
        </Field>
      </div>
      <Field label="Check" hint="A shell command that judges this task, in place of the project’s.">
        <Input className="font-mono" {...bind('check')} />
      </Field>
    </>
  );
}
