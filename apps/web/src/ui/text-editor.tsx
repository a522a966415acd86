import { useDraft } from '../data/draft.js';
import { Button } from './button.js';
import { TextArea } from './field.js';
import { Notice } from './notice.js';
import { Races } from './races.js';

interface TextEditorProps {
  /** What the text is, in lower case. */
  name: string;
  current: string;
  state: { isPending: boolean; error: Error | null };
  /** `seen` is the text that the edit began from. */
  onSave: (text: string, seen: string) => void;
  onClose: () => void;
}

/** Edits one text in place. */
export function TextEditor({ name, current, state, onSave, onClose }: TextEditorProps) {
  const draft = useDraft({ [name]: current });
  const [change] = draft.changes;
  const raced = draft.races.length > 0;
  return (
    <form
      className="min-w-0 flex-1 space-y-2"
      onSubmit={(event) => {
        event.preventDefault();
        if (!change) onClose();
        else if (!raced && !state.isPending) onSave(change.value, change.seen);
      }}
    >
      <TextArea
        autoFocus
        aria-label={`The ${name}`}
        className="min-h-24"
        value={draft.values[name] ?? ''}
        onChange={(event) => draft.set(name, event.target.value)}
      />
      <Races draft={draft} />
      {state.error && !raced && <Notice tone="bad">{state.error.message}</Notice>}
      <div className="flex justify-end gap-2">
        <Button look="quiet" onClick={onClose}>
          Cancel
        </Button>
        <Button type="submit" look="primary" disabled={raced} busy={state.isPending}>
          Save
        </Button>
      </div>
    </form>
  );
}
