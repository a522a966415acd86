import { Pencil, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { Task } from '@lemming/roadmap/schema.js';
import { useScope } from '../address/address.js';
import { useAction } from '../data/calls.js';
import { useKeptText } from '../data/kept-text.js';
import { useCanEdit } from '../session/session.js';
import { Button, IconButton } from '../ui/button.js';
import { Confirm, showDialog } from '../ui/dialog-host.js';
import { TextArea } from '../ui/field.js';
import { counted, firstLine } from '../ui/format.js';
import { Markdown } from '../ui/markdown.js';
import { Section } from '../ui/section.js';
import { TextEditor } from '../ui/text-editor.js';
import { Reason } from './reason.js';

const PAGE = 30;
/** How the loop begins the note that says why an attempt ended. */
const OF_AN_ATTEMPT = /^Attempt \d+: /;

export function Notes({ task: { id, progress } }: { task: Task }) {
  const canEdit = useCanEdit();
  const [limit, setLimit] = useState(PAGE);
  const hidden = Math.max(0, progress.length - limit);
  return (
    <Section
      title="Notes"
      hint={
        progress.length === 0 &&
        'None yet. Each attempt reads the notes, whether the agent wrote them or you did.'
      }
    >
      {hidden > 0 && (
        <Button look="quiet" onClick={() => setLimit(limit * 2)}>
          Show more of {counted(hidden, 'earlier note')}
        </Button>
      )}
      <ol className="empty:hidden">
        {progress.slice(hidden).map((text, index) => (
          <Note key={hidden + index} id={id} index={hidden + index} text={text} canEdit={canEdit} />
        ))}
      </ol>
      {canEdit && <NewNote id={id} />}
    </Section>
  );
}

function Note({ id, index, text, canEdit }: { id: string; index: number; text: string; canEdit: boolean }) {
  const note = { ...useScope(), id, index };
  const [editing, setEditing] = useState(false);
  const edit = useAction('editProgress', { onDone: () => setEditing(false) });
  const remove = (
    <Confirm
      title="Delete this note?"
      submit="Delete"
      action="deleteProgress"
      input={{ ...note, seen: text }}
    >
      {firstLine(text)}
    </Confirm>
  );
  return (
    <li className="group relative flow-root pl-5 before:absolute before:inset-y-0 before:left-0.75 before:border-l after:absolute after:top-3.25 after:left-0 after:size-1.75 after:rounded-full after:bg-edge first:before:top-4 last:before:h-4 only:before:hidden">
      {editing ? (
        <TextEditor
          name="note"
          current={text}
          state={edit}
          onSave={(next, seen) => edit.mutate({ ...note, text: next, seen })}
          onClose={() => setEditing(false)}
        />
      ) : (
        <>
          {canEdit && (
            <div className="relative float-right flex max-sm:-mr-2 group-focus-within:opacity-100 group-hover:opacity-100 pointer-fine:opacity-0">
              <IconButton icon={Pencil} label={`Edit note ${index + 1}`} onClick={() => setEditing(true)} />
              <IconButton
                icon={Trash2}
                label={`Delete note ${index + 1}`}
                onClick={() => showDialog(remove)}
              />
            </div>
          )}
          <div className="py-1.5">
            {OF_AN_ATTEMPT.test(text) ? <Reason text={text} /> : <Markdown text={text} />}
          </div>
        </>
      )}
    </li>
  );
}

function NewNote({ id }: { id: string }) {
  const scope = useScope();
  const [text, setText] = useKeptText(['note', scope, id]);
  const add = useAction('addProgress', { toasts: true, onDone: () => setText('') });
  return (
    <form
      className="flex items-end gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        if (!add.isPending) add.mutate({ ...scope, id, text });
      }}
    >
      <TextArea
        required
        aria-label="New note"
        placeholder="Add a note…"
        readOnly={add.isPending}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <Button type="submit" busy={add.isPending}>
        Add note
      </Button>
    </form>
  );
}
