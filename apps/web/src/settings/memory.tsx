import { Brain, Plus, ScrollText, Trash2 } from 'lucide-react';
import { type ReactNode, useDeferredValue, useState } from 'react';
import { useScope } from '../address/address.js';
import { useAction, useRead } from '../data/calls.js';
import { useCanEdit } from '../session/session.js';
import { Button, IconButton } from '../ui/button.js';
import { Chevron } from '../ui/chevron.js';
import { closeDialog, Confirm, showDialog } from '../ui/dialog-host.js';
import { FormDialog } from '../ui/dialog.js';
import { Field, SearchInput, TextArea } from '../ui/field.js';
import { counted } from '../ui/format.js';
import { Markdown } from '../ui/markdown.js';
import { Rows, Section } from '../ui/section.js';
import { Empty, Loaded } from '../ui/states.js';

export function Memory() {
  const scope = useScope();
  const canEdit = useCanEdit();
  const [search, setSearch] = useState('');
  const q = useDeferredValue(search.trim()) || undefined;
  const memory = useRead('listMemory', { ...scope, q });
  const forget = ({ id, title }: { id: string; title: string }) =>
    showDialog(
      <Confirm
        title="Forget this?"
        submit="Forget"
        action="deleteMemory"
        input={{ ...scope, id }}
        refreshes="listMemory"
      >
        {title}
      </Confirm>,
    );
  return (
    <Section
      title="Memory"
      hint="What solved earlier tasks. Later tasks are given the entries that fit."
      action={
        canEdit && (
          <Button icon={Plus} onClick={() => showDialog(<NewEntry />)}>
            Remember
          </Button>
        )
      }
    >
      <SearchInput
        label="Search memory"
        className="sm:max-w-xs"
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      <Loaded query={memory}>
        {({ items, total }) =>
          total === 0 ? (
            <Empty icon={Brain} title={q ? 'No entry matches' : 'Nothing remembered yet'}>
              {!q && 'Each verified task leaves an entry here.'}
            </Empty>
          ) : (
            <>
              <Rows>
                {items.map((entry) => (
                  <Entry
                    key={entry.id}
                    title={entry.title}
                    detail={
                      entry.helped ? `${entry.kind} · helped ${counted(entry.helped, 'task')}` : entry.kind
                    }
                    text={entry.text}
                  >
                    {canEdit && (
                      <IconButton
                        icon={Trash2}
                        label={`Forget ${entry.title}`}
                        onClick={() => forget(entry)}
                      />
                    )}
                  </Entry>
                ))}
              </Rows>
              {total > items.length && (
                <p className="text-muted">
                  {items.length} of {total.toLocaleString('en')}. Search to find the others.
                </p>
              )}
            </>
          )
        }
      </Loaded>
    </Section>
  );
}

function NewEntry() {
  const scope = useScope();
  const [text, setText] = useState('');
  const add = useAction('addMemory', { refreshes: 'listMemory', onDone: closeDialog });
  return (
    <FormDialog
      title="Remember something"
      submit="Save"
      state={add}
      onSubmit={() => add.mutate({ ...scope, text })}
      onClose={closeDialog}
    >
      <Field label="What later tasks should know">
        <TextArea
          required
          className="min-h-24"
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      </Field>
    </FormDialog>
  );
}

export function Skills() {
  return (
    <Section title="Skills" hint="Written instructions that the built-in agent loads when it needs them.">
      <Loaded query={useRead('listSkills', useScope())}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty icon={ScrollText} title="No skills">
              A skill is a SKILL.md file in a folder under .lemming/skills.
            </Empty>
          ) : (
            <Rows>
              {items.map(({ name, description, text }) => (
                <Entry key={name} title={name} detail={description} text={text} />
              ))}
            </Rows>
          )
        }
      </Loaded>
    </Section>
  );
}

function Entry({
  title,
  detail,
  text,
  children,
}: {
  title: string;
  detail: string;
  text: string;
  children?: ReactNode;
}) {
  const [open, setOpen] = useState(false);
  return (
    <li>
      <div className="flex items-center pr-2">
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className="flex min-w-0 flex-1 items-center gap-2 px-3 py-2 text-left"
        >
          <Chevron open={open} />
          <span className="min-w-0">
            <span className="block truncate font-medium">{title}</span>
            <span className="block truncate text-xs text-muted">{detail}</span>
          </span>
        </button>
        {children}
      </div>
      {open && <Markdown text={text} className="pr-3 pb-3 pl-8.5 text-soft" />}
    </li>
  );
}
