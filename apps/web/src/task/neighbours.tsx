import { clsx } from 'clsx';
import { ChevronDown, ChevronUp, type LucideIcon } from 'lucide-react';
import { useRef } from 'react';
import type { Task } from '@lemming/roadmap/schema.js';
import { taskAddress, useParam, useScope } from '../address/address.js';
import { ViewLink } from '../address/view-link.js';
import { useRoadmap } from '../data/live-roadmap.js';
import { useShortcut } from '../shell/shortcuts.js';
import { iconButtonClass } from '../ui/button.js';

/** Steps through the roadmap and stays on the same tab, so that a night's diffs can be read in a row. */
export function Neighbours({ task }: { task: Task }) {
  const tasks = useRoadmap().roadmap?.tasks ?? [];
  const at = tasks.indexOf(task);
  return (
    <div className="flex max-sm:hidden">
      <Step to={tasks[at - 1]} label="Previous task" icon={ChevronUp} shortcut="k" />
      <Step to={tasks[at + 1]} label="Next task" icon={ChevronDown} shortcut="j" />
    </div>
  );
}

interface StepProps {
  to?: Task;
  label: string;
  icon: LucideIcon;
  shortcut: string;
}

function Step({ to, label, icon: Icon, shortcut }: StepProps) {
  const scope = useScope();
  const tab = useParam('tab');
  const link = useRef<HTMLAnchorElement>(null);
  useShortcut(shortcut, () => link.current?.click());
  if (!to)
    return (
      <span className={clsx(iconButtonClass, 'pointer-events-none opacity-35')}>
        <Icon size={15} />
      </span>
    );
  return (
    <ViewLink
      ref={link}
      href={taskAddress(scope, to.id, { tab })}
      aria-label={label}
      title={`${label} (${shortcut})`}
      className={iconButtonClass}
    >
      <Icon size={15} />
    </ViewLink>
  );
}
