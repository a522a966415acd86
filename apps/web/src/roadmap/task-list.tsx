import { History, ListPlus, SearchX } from 'lucide-react';
import { useDeferredValue, useMemo, useRef, useState } from 'react';
import { FINISHED } from '@lemming/commands/totals.js';
import { isOpen } from '@lemming/roadmap/graph.js';
import type { Task } from '@lemming/roadmap/schema.js';
import { setParam, useChoice, useParam } from '../address/address.js';
import { useShortcut } from '../shell/shortcuts.js';
import { searchTasks } from '../tasks/search.js';
import { SearchInput, Select } from '../ui/field.js';
import { counted } from '../ui/format.js';
import { Empty } from '../ui/states.js';
import { SortableTasks } from './sortable-tasks.js';

const FILTERS = {
  all: ['All tasks', () => true],
  open: ['Open', isOpen],
  attention: ['Blocked or failed', ({ status }) => status === 'blocked' || status === 'failed'],
  completed: ['Completed', ({ status }) => status === 'completed'],
  unverified: ['Not verified', ({ status, verdict }) => status === 'completed' && verdict !== 'verified'],
  dropped: ['Cancelled or superseded', ({ status }) => status === 'cancelled' || status === 'superseded'],
} satisfies Record<string, [string, (task: Task) => boolean]>;
const FILTER_LABELS = Object.fromEntries(Object.entries(FILTERS).map(([name, [label]]) => [name, label]));

/** Of a longer run of finished tasks at the top, only the last few show until they are asked for. */
const FOLD_FROM = 12;
const KEPT_IN_VIEW = 4;

export function TaskFilters() {
  const search = useRef<HTMLInputElement>(null);
  // The address changes a moment later than a keystroke, too late to drive a field that is being typed in.
  const [typed, setTyped] = useState<string>();
  const query = useParam('q') ?? '';
  const show = useChoice('show', FILTERS) ?? 'all';
  useShortcut('/', () => search.current?.focus());
  return (
    <>
      <SearchInput
        ref={search}
        label="Search tasks"
        className="flex-1 lg:w-56"
        value={typed ?? query}
        onBlur={() => setTyped(undefined)}
        onChange={({ target }) => {
          setTyped(target.value);
          setParam('q', target.value);
        }}
      />
      <Select
        aria-label="Show"
        className="w-36"
        options={FILTER_LABELS}
        value={show}
        onChange={({ target }) => setParam('show', target.value)}
      />
    </>
  );
}

function foldedCount(tasks: readonly Task[]): number {
  const firstOpen = tasks.findIndex(({ status }) => !FINISHED.includes(status));
  const finished = firstOpen === -1 ? tasks.length : firstOpen;
  return finished < FOLD_FROM ? 0 : finished - KEPT_IN_VIEW;
}

export function TaskList({ tasks }: { tasks: readonly Task[] }) {
  const query = useDeferredValue(useParam('q') ?? '');
  const show = useChoice('show', FILTERS);
  const folded = show || query ? 0 : foldedCount(tasks);
  const shown = useMemo(
    () => searchTasks(tasks.slice(folded), query).filter(FILTERS[show ?? 'all'][1]),
    [tasks, folded, query, show],
  );

  if (tasks.length === 0)
    return (
      <Empty icon={ListPlus} title="No tasks yet">
        Tasks run from the top down, each in a sandbox of its own, and land once the check passes.
      </Empty>
    );
  if (shown.length === 0)
    return (
      <Empty icon={SearchX} title="No task matches">
        Try other words, or another filter.
      </Empty>
    );
  return (
    <>
      {folded > 0 && (
        <button
          type="button"
          onClick={() => setParam('show', 'all')}
          className="flex h-10 items-center gap-2.5 border-b text-muted hover:text-ink md:px-2"
        >
          <History size={16} />
          Show {counted(folded, 'earlier task')}
        </button>
      )}
      <SortableTasks tasks={shown} />
    </>
  );
}
