import { clsx } from 'clsx';
import { Check, ChevronsUpDown } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { addressOf } from '../address/address.js';
import { ViewLink } from '../address/view-link.js';
import { StateDot, useProjects } from '../projects/project.js';
import { Menu, MenuItem } from '../ui/menu.js';
import { useOpenProject } from './places.js';

const LISTED = 12;

export function ProjectSwitcher() {
  const open = useOpenProject();
  const projects = useProjects().data?.items ?? [];
  const router = useRouter();
  if (projects.length === 0) return null;
  return (
    <Menu
      align="start"
      trigger={
        <button
          type="button"
          className="flex h-8 min-w-0 shrink items-center justify-between gap-2 rounded-md px-2 font-medium hover:bg-hover md:shrink-0 md:border md:border-edge md:bg-raised md:shadow-xs"
        >
          <span className="sr-only">Switch project:</span>
          <span className={clsx('truncate', !open && 'text-muted')}>{open || 'Choose a project'}</span>
          <ChevronsUpDown size={14} className="shrink-0 text-muted" />
        </button>
      }
    >
      {projects.map((project) => (
        <MenuItem
          key={project.name}
          onClick={() => router.push(addressOf('roadmap', { project: project.name }))}
        >
          <StateDot project={project} />
          <span className="flex-1 truncate">{project.name}</span>
          {project.name === open && <Check size={14} />}
        </MenuItem>
      ))}
    </Menu>
  );
}

/** The projects that are at work or wait for a person, so that neither is missed from another page. */
export function ProjectLinks() {
  const active = useProjects().data?.items.filter(
    ({ state, counts }) => state !== 'idle' || counts.blocked > 0,
  );
  if (!active?.length) return null;
  return (
    <nav aria-label="Active projects" className="mt-3 min-h-0 overflow-y-auto max-md:hidden">
      <p className="px-2 pb-1 text-xs font-medium text-muted">Active</p>
      {active.slice(0, LISTED).map((project) => (
        <ViewLink
          key={project.name}
          href={addressOf('roadmap', { project: project.name })}
          className="flex h-8 items-center gap-2.5 rounded-md px-2 text-soft -outline-offset-2 hover:bg-hover"
        >
          <StateDot project={project} />
          <span className="truncate">{project.name}</span>
        </ViewLink>
      ))}
    </nav>
  );
}
