import { useMutation } from '@tanstack/react-query';
import { useScope } from '../address/address.js';
import { useAction } from '../data/calls.js';
import { useKeptText } from '../data/kept-text.js';
import { useCanEdit } from '../session/session.js';
import { Button } from '../ui/button.js';
import { TextArea } from '../ui/field.js';
import { toast } from '../ui/toasts.js';

export function sayIfNotStarted({ not_started }: { not_started?: string }) {
  if (not_started) toast(`Saved, but the run could not start. ${not_started}`, 'failed');
}

interface AnswerBoxProps {
  /** The task or run that asks. */
  asker: string;
  onAnswer: (text: string) => Promise<unknown>;
}

export function AnswerBox({ asker, onAnswer }: AnswerBoxProps) {
  const [text, setText] = useKeptText(['answer', useScope(), asker]);
  const { mutate, isPending: busy } = useMutation({ mutationFn: onAnswer, onSuccess: () => setText('') });
  if (!useCanEdit()) return null;
  return (
    <form
      className="flex items-end gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        if (!busy) mutate(text);
      }}
    >
      <TextArea
        required
        aria-label="Your answer"
        placeholder="Your answer"
        className="text-ink"
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <Button type="submit" look="primary" busy={busy}>
        Answer
      </Button>
    </form>
  );
}

export function TaskAnswerBox({ id }: { id: string }) {
  const scope = useScope();
  const answer = useAction('answerTask', { toasts: true, onDone: sayIfNotStarted });
  return (
    <AnswerBox asker={id} onAnswer={(text) => answer.mutateAsync({ ...scope, id, text, start: true })} />
  );
}
