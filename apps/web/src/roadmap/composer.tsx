import { Radio } from '@base-ui/react/radio';
import { RadioGroup } from '@base-ui/react/radio-group';
import { SlidersHorizontal } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useRef, useState } from 'react';
import { addressOf, useScope } from '../address/address.js';
import { useAction } from '../data/calls.js';
import { useKeptText } from '../data/kept-text.js';
import { NewRun } from '../runs/new-run.js';
import { useShortcut } from '../shell/shortcuts.js';
import { NewTask } from '../tasks/task-form.js';
import { Button, IconButton } from '../ui/button.js';
import { showDialog } from '../ui/dialog-host.js';
import { TextArea } from '../ui/field.js';
import { toast } from '../ui/toasts.js';

const MODES = {
  task: { label: 'Task', field: 'New task', hint: 'Add a task to the roadmap…', submit: 'Add task' },
  auto: {
    label: 'Auto',
    field: 'Goal',
    hint: 'Describe a goal to plan, build, check and merge…',
    submit: 'Plan and run',
  },
};

/** One box for a task, or for the prompt of an `auto` run. */
export function Composer() {
  const scope = useScope();
  const router = useRouter();
  const box = useRef<HTMLTextAreaElement>(null);
  const [mode, setMode] = useState<keyof typeof MODES>('task');
  const [text, setText] = useKeptText(['composer', scope]);
  useShortcut('c', () => box.current?.focus());

  const added = () => {
    setText('');
    toast('Task added.');
  };
  const started = ({ id }: { id: string }) => {
    setText('');
    router.push(addressOf('roadmap', { ...scope, run: id }));
  };
  const add = useAction('addTask', { toasts: true, onDone: added });
  const plan = useAction('createRun', { toasts: true, refreshes: 'listRuns', onDone: started });
  const busy = add.isPending || plan.isPending;

  return (
    <form
      className="items-end rounded-lg border border-edge shadow-xs md:flex has-[textarea:focus]:border-brand has-[textarea:focus]:ring-1 has-[textarea:focus]:ring-brand"
      onSubmit={(event) => {
        event.preventDefault();
        if (busy || !text.trim()) return;
        if (mode === 'task') add.mutate({ ...scope, description: text });
        else plan.mutate({ ...scope, prompt: text });
      }}
    >
      <TextArea
        ref={box}
        aria-label={MODES[mode].field}
        placeholder={MODES[mode].hint}
        readOnly={busy}
        className="rounded-lg! border-0! px-3! py-3.25! text-base max-md:pb-1! outline-none!"
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <div className="flex shrink-0 items-center gap-1 p-2">
        <RadioGroup
          aria-label="What to make of the text"
          value={mode}
          onValueChange={setMode}
          className="mr-auto flex rounded-md bg-hover p-0.5"
        >
          {Object.entries(MODES).map(([name, { label }]) => (
            <Radio.Root
              key={name}
              value={name}
              className="flex h-6.5 cursor-pointer items-center rounded px-2.5 text-xs font-medium text-muted data-checked:bg-surface data-checked:text-ink data-checked:shadow-xs"
            >
              {label}
            </Radio.Root>
          ))}
        </RadioGroup>
        <IconButton
          icon={SlidersHorizontal}
          label="More options"
          onClick={() =>
            showDialog(
              mode === 'task' ? (
                <NewTask description={text} onAdded={added} />
              ) : (
                <NewRun prompt={text} onStarted={started} />
              ),
            )
          }
        />
        <Button type="submit" look={text.trim() ? 'primary' : 'plain'} disabled={!text.trim()} busy={busy}>
          {MODES[mode].submit}
        </Button>
      </div>
    </form>
  );
}
