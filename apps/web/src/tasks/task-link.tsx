import type { Task } from '@lemming/roadmap/schema.js';
import { taskAddress, useScope } from '../address/address.js';
import { ViewLink } from '../address/view-link.js';
import { firstLine } from '../ui/format.js';
import { StatusIcon } from './marks.js';

export function TaskLink({ task }: { task: Pick<Task, 'id' | 'description' | 'status'> }) {
  return (
    <ViewLink
      href={taskAddress(useScope(), task.id)}
      className="relative flex min-h-6 min-w-0 items-center gap-2 hover:underline"
    >
      <StatusIcon status={task.status} />
      <span className="truncate">{firstLine(task.description)}</span>
    </ViewLink>
  );
}
