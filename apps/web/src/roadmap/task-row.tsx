import { useSortable } from '@dnd-kit/sortable';
import { CSS } from '@dnd-kit/utilities';
import { clsx } from 'clsx';
import { GripVertical, Repeat2, Waypoints } from 'lucide-react';
import { memo, type ReactNode, useMemo } from 'react';
import type { Task } from '@lemming/roadmap/schema.js';
import { taskAddress, useScope } from '../address/address.js';
import { ViewLink } from '../address/view-link.js';
import { STEPS } from '../tasks/labels.js';
import { StatusBadge, StatusIcon, VerdictBadge } from '../tasks/marks.js';
import { TaskMenu } from '../tasks/task-menu.js';
import { TaskTime } from '../tasks/task-time.js';
import { Badge } from '../ui/badge.js';
import { IconButton } from '../ui/button.js';
import { counted, firstLine, formatCost } from '../ui/format.js';

export const ROW_HEIGHT = 44;

interface RowProps {
  task: Task;
  /** Where its running attempt is. */
  step?: string;
}

export function SortableRow({ task, step, canEdit }: RowProps & { canEdit: boolean }) {
  const movable = canEdit && task.status === 'pending';
  const { setNodeRef, setActivatorNodeRef, attributes, listeners, transform, transition, isDragging } =
    useSortable({ id: task.id, disabled: { draggable: !movable } });
  const controls = useMemo(
    () =>
      canEdit && (
        <div className="relative flex shrink-0 justify-end md:w-16">
          {movable && (
            <IconButton
              ref={setActivatorNodeRef}
              icon={GripVertical}
              label={`Move ${firstLine(task.description)}`}
              title="Drag to reorder"
              className="cursor-grab! touch-none"
              {...attributes}
              {...listeners}
            />
          )}
          <TaskMenu task={task} />
        </div>
      ),
    [canEdit, movable, task, attributes, listeners, setActivatorNodeRef],
  );
  return (
    <div
      ref={setNodeRef}
      style={{ transform: CSS.Translate.toString(transform), transition }}
      className={clsx('border-b hover:bg-sunken', isDragging && 'opacity-0')}
    >
      <TaskRow task={task} step={step} controls={controls} />
    </div>
  );
}

export const TaskRow = memo(function TaskRow({ task, step, controls }: RowProps & { controls?: ReactNode }) {
  const scope = useScope();
  const { id, status, attempts, needs, cost } = task;
  const running = status === 'in_progress';
  const note = running && task.progress.at(-1);
  return (
    <div className="relative flex min-h-10.75 items-center gap-2.5 py-1 md:pl-2">
      <StatusIcon status={status} />
      <ViewLink
        href={taskAddress(scope, id)}
        className="flex min-w-0 flex-1 scroll-my-20 gap-x-4 gap-y-0.5 py-1 outline-none after:absolute after:inset-0 after:rounded-md focus-visible:after:outline-2 focus-visible:after:-outline-offset-2 focus-visible:after:outline-brand max-md:flex-col md:items-center"
      >
        <span className="min-w-0 flex-1">
          <span
            className={clsx(
              'block font-medium wrap-anywhere max-md:line-clamp-2 md:truncate',
              (status === 'cancelled' || status === 'superseded') && 'text-muted line-through',
            )}
          >
            {firstLine(task.description)}
          </span>
          {note && <span className="block truncate text-xs text-muted">{firstLine(note)}</span>}
        </span>
        <span className="flex shrink-0 items-center gap-3 text-xs text-muted tabular-nums max-md:*:empty:hidden">
          {running && <Badge tone="busy">{STEPS[step ?? 'agent']}</Badge>}
          {status === 'completed' && <VerdictBadge verdict={task.verdict} />}
          {(status === 'failed' || status === 'blocked') && <StatusBadge status={status} />}
          {status === 'pending' && needs && (
            <span className="flex items-center gap-1">
              <Waypoints size={13} />
              {needs.length ? `after ${counted(needs.length, 'task')}` : 'independent'}
            </span>
          )}
          <span className="flex items-center justify-end gap-1 md:w-8" title={counted(attempts, 'attempt')}>
            {attempts > 0 && (
              <>
                <Repeat2 size={13} />
                {attempts}
                <span className="sr-only">{attempts === 1 ? 'attempt' : 'attempts'}</span>
              </>
            )}
          </span>
          <span className="text-right md:w-14">
            <TaskTime task={task} />
          </span>
          <span className="text-right md:w-12">{cost !== undefined && formatCost(cost)}</span>
          <span className="w-16 truncate text-right font-mono max-xl:hidden">{id}</span>
        </span>
      </ViewLink>
      {controls}
    </div>
  );
});
