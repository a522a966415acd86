import { useState } from 'react';
import { useScope } from '../address/address.js';
import { useAction } from '../data/calls.js';
import { closeDialog } from '../ui/dialog-host.js';
import { FormDialog } from '../ui/dialog.js';
import { Field, Select, Switch, TextArea } from '../ui/field.js';
import type { Run } from './runs.js';

const FINISHES = {
  merge: 'Merge into the current branch',
  branch: 'Leave it on its branch',
  'pull-request': 'Open a pull request',
};

export function NewRun({ prompt: typed, onStarted }: { prompt: string; onStarted: (run: Run) => void }) {
  const scope = useScope();
  const [prompt, setPrompt] = useState(typed);
  const [finish, setFinish] = useState<keyof typeof FINISHES>('merge');
  const [planOnly, setPlanOnly] = useState(false);
  const [clarify, setClarify] = useState(false);
  const create = useAction('createRun', {
    refreshes: 'listRuns',
    onDone: (run) => {
      closeDialog();
      onStarted(run);
    },
  });
  return (
    <FormDialog
      title="New run from a prompt"
      submit={planOnly ? 'Plan' : 'Plan and run'}
      state={create}
      onSubmit={() => create.mutate({ ...scope, prompt, finish, clarify, plan_only: planOnly })}
      onClose={closeDialog}
    >
      <Field label="Goal">
        <TextArea
          required
          className="min-h-24"
          value={prompt}
          onChange={(event) => setPrompt(event.target.value)}
        />
      </Field>
      <Field label="When it is done">
        <Select
          options={FINISHES}
          value={finish}
          onChange={(event) => setFinish(event.target.value as typeof finish)}
        />
      </Field>
      <Switch checked={planOnly} onChange={setPlanOnly}>
        Stop after the plan, so that I can edit it
      </Switch>
      <Switch checked={clarify} onChange={setClarify}>
        Let the planner ask questions
      </Switch>
    </FormDialog>
  );
}
