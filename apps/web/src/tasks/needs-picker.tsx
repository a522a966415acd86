import { useState } from 'react';
import { useRoadmap } from '../data/live-roadmap.js';
import { Field, SearchInput, Select } from '../ui/field.js';
import { firstLine } from '../ui/format.js';
import { StatusIcon } from './marks.js';
import { searchTasks } from './search.js';

const OFFERED = 30;

interface NeedsPickerProps {
  /** The task that is being edited, which cannot wait for itself. */
  own?: string;
  needs?: string[];
  onChange: (needs?: string[]) => void;
}

export function NeedsPicker({ own, needs, onChange }: NeedsPickerProps) {
  const [query, setQuery] = useState('');
  const others = useRoadmap().roadmap?.tasks.filter(({ id }) => id !== own) ?? [];
  const offered = new Set(searchTasks(others, query).slice(-OFFERED));
  return (
    <div className="space-y-2">
      <Field
        label="Waits for"
        hint={needs?.length === 0 && 'With none chosen, it can start at once, beside other tasks.'}
      >
        <Select
          options={{ above: 'All tasks above it', chosen: 'Only chosen tasks' }}
          value={needs ? 'chosen' : 'above'}
          onChange={(event) => onChange(event.target.value === 'chosen' ? [] : undefined)}
        />
      </Field>
      {needs && others.length > OFFERED && (
        <SearchInput label="Find a task" value={query} onChange={(event) => setQuery(event.target.value)} />
      )}
      {needs && others.length > 0 && (
        <fieldset
          aria-label="Tasks to wait for"
          className="max-h-44 min-w-0 overflow-y-auto rounded-md border p-1"
        >
          {others
            .filter((task) => offered.has(task) || needs.includes(task.id))
            .map(({ id, status, description }) => (
              <label
                key={id}
                className="relative flex h-8 cursor-pointer items-center gap-2 rounded px-2 hover:bg-hover"
              >
                <input
                  type="checkbox"
                  className="accent-ink"
                  checked={needs.includes(id)}
                  onChange={({ target }) =>
                    onChange(target.checked ? [...needs, id] : needs.filter((need) => need !== id))
                  }
                />
                <span className="flex-1 truncate">{firstLine(description)}</span>
                <StatusIcon status={status} />
              </label>
            ))}
        </fieldset>
      )}
    </div>
  );
}
