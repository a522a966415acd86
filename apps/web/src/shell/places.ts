import { ChartGantt, FolderTree, LayoutGrid, ListChecks, type LucideIcon, Settings2 } from 'lucide-react';
import { usePathname } from 'next/navigation';
import { useState } from 'react';
import { addressOf, useScope } from '../address/address.js';
import { useProjects } from '../projects/project.js';

export interface Place {
  label: string;
  icon: LucideIcon;
  href: string;
  /** Pressed after `g`. */
  key: string;
  current: boolean;
}

export const PLACES = [
  { page: undefined, label: 'Projects', icon: LayoutGrid, key: 'p' },
  { page: 'roadmap', label: 'Roadmap', icon: ListChecks, key: 'r' },
  { page: 'report', label: 'Report', icon: ChartGantt, key: 'o' },
  { page: 'files', label: 'Files', icon: FolderTree, key: 'f' },
  { page: 'settings', label: 'Settings', icon: Settings2, key: 's' },
] as const;

/** The project in the address, or else the one that was open last, so that the navigation keeps its shape. */
export function useOpenProject(): string {
  const { project } = useScope();
  const [last, setLast] = useState(project);
  if (project && project !== last) setLast(project);
  const projects = useProjects().data?.items ?? [];
  const only = projects.length === 1 ? projects[0] : undefined;
  return project || ((projects.find(({ name }) => name === last) ?? only)?.name ?? '');
}

/** The main navigation. Without a project it has only what belongs to the whole server. */
export function usePlaces(): Place[] {
  const project = useOpenProject();
  const [, open] = usePathname().replace('/task/', '/roadmap/').split('/');
  return PLACES.filter(({ page }) => project || !page || page === 'settings').map(({ page, ...place }) => ({
    ...place,
    href: page ? addressOf(page, { project }) : '/',
    current: open === (page ?? ''),
  }));
}
