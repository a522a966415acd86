import type { Config } from '@lemming/roadmap/schema.js';
import { useScope } from '../address/address.js';
import { useAction } from '../data/calls.js';
import { type Draft, useDraft } from '../data/draft.js';
import { useRoadmap } from '../data/live-roadmap.js';
import { RoadmapProblem } from '../roadmap/roadmap-problem.js';
import { useCanEdit } from '../session/session.js';
import { Button } from '../ui/button.js';
import { Field, Input, Select, TextArea } from '../ui/field.js';
import { counted } from '../ui/format.js';
import { Notice } from '../ui/notice.js';
import { Races } from '../ui/races.js';
import { Loading } from '../ui/states.js';
import { toast } from '../ui/toasts.js';
import { FIELDS, GROUPS, type Setting, textsOf, valueOf } from './config-fields.js';
import { RunnerInput } from './runner-input.js';

export function ConfigForm() {
  const { roadmap, problem } = useRoadmap();
  return (
    <>
      <RoadmapProblem />
      {roadmap ? <Form config={roadmap.config} /> : !problem && <Loading />}
    </>
  );
}

function Form({ config }: { config: Config }) {
  const scope = useScope();
  const canEdit = useCanEdit();
  const draft = useDraft(textsOf(config));
  const save = useAction('editConfig', {
    onDone: () => {
      draft.discard();
      toast('Settings saved.');
    },
  });
  const { changes, races } = draft;
  const valuesOf = (side: 'value' | 'seen') =>
    Object.fromEntries(changes.map((change) => [change.key, valueOf(change.key, change[side])]));
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (changes.length > 0) save.mutate({ ...scope, ...valuesOf('value'), seen: valuesOf('seen') });
      }}
    >
      <fieldset disabled={!canEdit} className="min-w-0 divide-y">
        {GROUPS.map(({ title, hint, settings }) => (
          <div
            key={title}
            className="grid gap-x-8 gap-y-3 py-6 first:pt-1 lg:grid-cols-[13rem_minmax(0,1fr)]"
          >
            <div>
              <h2 className="text-base font-semibold">{title}</h2>
              <p className="text-muted">{hint}</p>
            </div>
            <div className="grid grid-cols-1 gap-4 sm:grid-cols-2">
              {settings.map((key) => (
                <Field key={key} label={FIELDS[key].label} hint={FIELDS[key].hint}>
                  <Control setting={key} draft={draft} />
                </Field>
              ))}
            </div>
          </div>
        ))}
      </fieldset>
      {changes.length > 0 && (
        <div className="sticky bottom-16 space-y-2 rounded-lg border border-edge bg-raised p-2 shadow-lg md:bottom-4">
          {!save.isPending && <Races draft={draft} />}
          {save.error && races.length === 0 && <Notice tone="bad">{save.error.message}</Notice>}
          <div className="flex items-center gap-2">
            <p className="flex-1 pl-2 text-soft">{counted(changes.length, 'unsaved change')}</p>
            <Button look="quiet" onClick={() => draft.discard()}>
              Discard
            </Button>
            <Button type="submit" look="primary" disabled={races.length > 0} busy={save.isPending}>
              Save
            </Button>
          </div>
        </div>
      )}
    </form>
  );
}

function Control({ setting, draft }: { setting: Setting; draft: Draft<Setting> }) {
  const { kind, placeholder } = FIELDS[setting];
  const bound = {
    value: draft.values[setting],
    onChange: (event: { target: { value: string } }) => draft.set(setting, event.target.value),
  };
  if (typeof kind === 'object') return <Select options={kind.options} {...bound} />;
  if (kind === 'runner') return <RunnerInput placeholder={placeholder} {...bound} />;
  if (kind === 'text') return <Input placeholder={placeholder} {...bound} />;
  if (kind === 'count' || kind === 'amount')
    return (
      <Input type="number" min={0} step={kind === 'count' ? 1 : 'any'} placeholder={placeholder} {...bound} />
    );
  return (
    <TextArea
      placeholder={placeholder}
      spellCheck={false}
      autoCapitalize="none"
      className="font-mono placeholder:font-sans"
      {...bound}
    />
  );
}
