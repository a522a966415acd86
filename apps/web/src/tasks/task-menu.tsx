import {
  ArrowDownToLine,
  ArrowUpToLine,
  CircleCheck,
  CircleSlash,
  Ellipsis,
  Eraser,
  Pencil,
  RotateCw,
  Trash2,
  Undo2,
} from 'lucide-react';
import { usePathname, useRouter } from 'next/navigation';
import { FINISHED } from '@lemming/commands/totals.js';
import type { Task } from '@lemming/roadmap/schema.js';
import { addressOf, useScope } from '../address/address.js';
import { send } from '../data/calls.js';
import { useRoadmap } from '../data/live-roadmap.js';
import { IconButton } from '../ui/button.js';
import { Confirm, showDialog } from '../ui/dialog-host.js';
import { firstLine } from '../ui/format.js';
import { Menu, MenuItem, MenuRule } from '../ui/menu.js';
import { RetryDialog } from './retry-dialog.js';
import { EditTask } from './task-form.js';

export const canRetry = ({ status }: Task) =>
  status === 'failed' || status === 'cancelled' || status === 'completed';

export function TaskMenu({ task }: { task: Task }) {
  return (
    <Menu
      trigger={
        <IconButton icon={Ellipsis} label={`Actions for ${firstLine(task.description)}`} title="Actions" />
      }
    >
      <Items task={task} />
    </Menu>
  );
}

function Items({ task }: { task: Task }) {
  const scope = useScope();
  const router = useRouter();
  const onItsPage = usePathname() === '/task/';
  const next = useRoadmap().roadmap?.tasks.find(({ status }) => status === 'pending');
  const input = { ...scope, id: task.id };
  const name = `“${firstLine(task.description)}”`;
  const { status } = task;

  const reset = (
    <Confirm title="Reset this task?" submit="Reset" action="resetTask" input={input}>
      {name} becomes pending again, and loses its attempts, notes, log and saved work. What has landed stays.
    </Confirm>
  );
  const remove = (
    <Confirm
      title="Delete this task?"
      submit="Delete"
      action="deleteTask"
      input={input}
      onDone={() => onItsPage && router.replace(addressOf('roadmap', scope))}
    >
      {name} is deleted with its log and saved work. What has landed stays.
    </Confirm>
  );

  return (
    <>
      {status !== 'in_progress' && (
        <MenuItem icon={Pencil} onClick={() => showDialog(<EditTask task={task} />)}>
          Edit…
        </MenuItem>
      )}
      {canRetry(task) && (
        <MenuItem icon={RotateCw} onClick={() => showDialog(<RetryDialog id={task.id} />)}>
          Retry with feedback…
        </MenuItem>
      )}
      {status === 'pending' && next && next.id !== task.id && (
        <MenuItem icon={ArrowUpToLine} onClick={() => send('editTask', { ...input, before: next.id })}>
          Do next
        </MenuItem>
      )}
      {status === 'pending' && (
        <MenuItem icon={ArrowDownToLine} onClick={() => send('editTask', { ...input, index: -1 })}>
          Do last
        </MenuItem>
      )}
      {FINISHED.includes(status) ? (
        <MenuItem icon={Undo2} onClick={() => send('uncompleteTask', input)}>
          Reopen
        </MenuItem>
      ) : (
        <>
          {status !== 'in_progress' && (
            <MenuItem icon={CircleCheck} onClick={() => send('completeTask', input)}>
              Mark completed
            </MenuItem>
          )}
          <MenuItem icon={CircleSlash} onClick={() => send('cancelTask', input)}>
            Cancel task
          </MenuItem>
        </>
      )}
      {status !== 'in_progress' && (
        <>
          <MenuRule />
          <MenuItem icon={Eraser} onClick={() => showDialog(reset)}>
            Reset…
          </MenuItem>
          <MenuItem icon={Trash2} danger onClick={() => showDialog(remove)}>
            Delete…
          </MenuItem>
        </>
      )}
    </>
  );
}
