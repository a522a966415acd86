import { useState } from 'react';
import { useScope } from '../address/address.js';
import { useAction } from '../data/calls.js';
import { closeDialog } from '../ui/dialog-host.js';
import { FormDialog } from '../ui/dialog.js';
import { Field, Switch, TextArea } from '../ui/field.js';
import { sayIfNotStarted } from './answer-box.js';

export function RetryDialog({ id }: { id: string }) {
  const scope = useScope();
  const [feedback, setFeedback] = useState('');
  const [start, setStart] = useState(true);
  const retry = useAction('retryTask', {
    onDone: (task) => {
      closeDialog();
      sayIfNotStarted(task);
    },
  });
  return (
    <FormDialog
      title="Retry with feedback"
      description="The next attempt goes on from the saved work, and reads your feedback as a note."
      submit="Retry"
      state={retry}
      onSubmit={() => retry.mutate({ ...scope, id, feedback: feedback.trim() || undefined, start })}
      onClose={closeDialog}
    >
      <Field label="Feedback">
        <TextArea
          className="min-h-24"
          placeholder="What should it do differently?"
          value={feedback}
          onChange={(event) => setFeedback(event.target.value)}
        />
      </Field>
      <Switch checked={start} onChange={setStart}>
        Start the run now
      </Switch>
    </FormDialog>
  );
}
