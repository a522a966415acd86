import { BookText, Pencil } from 'lucide-react';
import { useState } from 'react';
import { useScope } from '../address/address.js';
import { useAction } from '../data/calls.js';
import { useCanEdit } from '../session/session.js';
import { Button } from '../ui/button.js';
import { Markdown } from '../ui/markdown.js';
import { Section } from '../ui/section.js';
import { Empty } from '../ui/states.js';
import { TextEditor } from '../ui/text-editor.js';

export function Context({ context }: { context: string }) {
  const scope = useScope();
  const [editing, setEditing] = useState(false);
  const save = useAction('setContext', { onDone: () => setEditing(false) });
  const edit = useCanEdit() && !editing && (
    <Button icon={Pencil} onClick={() => setEditing(true)}>
      Edit the context
    </Button>
  );
  if (!editing && !context.trim()) {
    return (
      <Empty icon={BookText} title="No context yet" action={edit}>
        Every task is given the context: the goal, the stack, and the rules of the house.
      </Empty>
    );
  }
  return (
    <Section title="Context" hint="Every task is given this text." action={edit} className="pt-4">
      {editing ? (
        <TextEditor
          name="context"
          current={context}
          state={save}
          onSave={(text, seen) => save.mutate({ ...scope, context: text, seen })}
          onClose={() => setEditing(false)}
        />
      ) : (
        <Markdown text={context} className="max-w-3xl text-base" />
      )}
    </Section>
  );
}
