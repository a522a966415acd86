import {
  type Announcements,
  closestCenter,
  DndContext,
  type DragEndEvent,
  DragOverlay,
  KeyboardSensor,
  PointerSensor,
  type UniqueIdentifier,
  useSensor,
  useSensors,
} from '@dnd-kit/core';
import { restrictToVerticalAxis } from '@dnd-kit/modifiers';
import {
  arrayMove,
  SortableContext,
  sortableKeyboardCoordinates,
  verticalListSortingStrategy,
} from '@dnd-kit/sortable';
import { useMemo, useRef, useState } from 'react';
import { Virtuoso } from 'react-virtuoso';
import type { Task } from '@lemming/roadmap/schema.js';
import { useScope } from '../address/address.js';
import { useAction } from '../data/calls.js';
import { useRoadmap } from '../data/live-roadmap.js';
import { useCanEdit } from '../session/session.js';
import { useShortcut } from '../shell/shortcuts.js';
import { firstLine } from '../ui/format.js';
import { ROW_HEIGHT, SortableRow, TaskRow } from './task-row.js';

const POINTER = { activationConstraint: { distance: 4 } };
const KEYBOARD = { coordinateGetter: sortableKeyboardCoordinates };
const MODIFIERS = [restrictToVerticalAxis];

/** Draws only the rows in view, so its cost does not grow with the roadmap. */
export function SortableTasks({ tasks }: { tasks: readonly Task[] }) {
  const scope = useScope();
  const canEdit = useCanEdit();
  const active = useRoadmap().loop?.last?.active;
  const list = useRef<HTMLElement>(null);
  const [lifted, setLifted] = useState<UniqueIdentifier>();
  // A dropped task stays where it was put until the server's next word on the roadmap, or its refusal.
  const [dropped, setDropped] = useState<{ of: readonly Task[]; order: Task[] }>();
  const move = useAction('editTask', { toasts: true });
  const sensors = useSensors(useSensor(PointerSensor, POINTER), useSensor(KeyboardSensor, KEYBOARD));
  const order = dropped?.of === tasks && !move.isError ? dropped.order : tasks;
  const ids = useMemo(() => order.map(({ id }) => id), [order]);
  const taskOf = (id?: UniqueIdentifier) => (id === undefined ? undefined : order[ids.indexOf(String(id))]);

  function drop({ active: { id }, over }: DragEndEvent) {
    setLifted(undefined);
    if (!over || over.id === id) return;
    const [from, to] = [ids.indexOf(String(id)), ids.indexOf(String(over.id))];
    setDropped({ of: tasks, order: arrayMove([...order], from, to) });
    move.mutate({ ...scope, id: String(id), [from < to ? 'after' : 'before']: String(over.id) });
  }

  function focusRow(step: number) {
    const links = [...(list.current?.querySelectorAll('a') ?? [])];
    const at = links.findIndex((link) => link.parentElement?.contains(document.activeElement));
    const next = at === -1 ? links.find((link) => link.getBoundingClientRect().top >= 0) : links[at + step];
    next?.focus();
  }
  useShortcut('j', () => focusRow(1));
  useShortcut('k', () => focusRow(-1));

  const nameOf = (id: UniqueIdentifier) => firstLine(taskOf(id)?.description ?? '');
  const announcements: Announcements = {
    onDragStart: ({ active: { id } }) => `Lifted ${nameOf(id)}.`,
    onDragOver: ({ over }) => (over ? `At the place of ${nameOf(over.id)}.` : undefined),
    onDragEnd: ({ active: { id } }) => `Dropped ${nameOf(id)}.`,
    onDragCancel: () => 'Nothing was moved.',
  };
  const liftedTask = taskOf(lifted);

  return (
    <DndContext
      sensors={sensors}
      modifiers={MODIFIERS}
      collisionDetection={closestCenter}
      accessibility={{ announcements }}
      onDragStart={({ active: { id } }) => setLifted(id)}
      onDragCancel={() => setLifted(undefined)}
      onDragEnd={drop}
    >
      <SortableContext items={ids} strategy={verticalListSortingStrategy}>
        <section ref={list} aria-label="Tasks">
          <Virtuoso
            useWindowScroll
            data={order}
            defaultItemHeight={ROW_HEIGHT}
            increaseViewportBy={400}
            computeItemKey={(_, task) => task.id}
            itemContent={(_, task) => (
              <SortableRow
                task={task}
                canEdit={canEdit}
                step={active?.find((attempt) => attempt.task === task.id)?.step}
              />
            )}
          />
        </section>
      </SortableContext>
      <DragOverlay dropAnimation={null}>
        {liftedTask && (
          <div inert className="rounded-md bg-raised shadow-lg ring-1 ring-edge">
            <TaskRow task={liftedTask} />
          </div>
        )}
      </DragOverlay>
    </DndContext>
  );
}
