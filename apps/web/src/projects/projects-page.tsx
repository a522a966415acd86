'use client';
import { Plus, SearchX } from 'lucide-react';
import { useState } from 'react';
import { useCanEdit } from '../session/session.js';
import { ServerProblem } from '../settings/doctor.js';
import { Page } from '../shell/page.js';
import { taskCount } from '../tasks/progress-bar.js';
import { Button } from '../ui/button.js';
import { showDialog } from '../ui/dialog-host.js';
import { SearchInput } from '../ui/field.js';
import { Empty, Loaded } from '../ui/states.js';
import { FirstSteps } from './first-steps.js';
import { NewProject } from './new-project.js';
import { ProjectCard } from './project-card.js';
import { type Project, useProjects } from './project.js';

const SEARCH_FROM = 10;

export function ProjectsPage() {
  const projects = useProjects();
  const canEdit = useCanEdit();
  const items = projects.data?.items;
  if (
    canEdit &&
    items &&
    items.length <= 1 &&
    items.every(({ counts, problem }) => !problem && taskCount(counts) === 0)
  ) {
    return <FirstSteps project={items[0]?.name} />;
  }
  return (
    <Page
      title="Projects"
      actions={
        canEdit && (
          <Button look="primary" icon={Plus} onClick={() => showDialog(<NewProject />)}>
            New project
          </Button>
        )
      }
    >
      <ServerProblem />
      <Loaded query={projects}>{({ items }) => <ProjectGrid projects={items} />}</Loaded>
    </Page>
  );
}

function ProjectGrid({ projects }: { projects: Project[] }) {
  const [search, setSearch] = useState('');
  const found = projects.filter(({ name }) => name.toLowerCase().includes(search.trim().toLowerCase()));
  return (
    <>
      {projects.length >= SEARCH_FROM && (
        <SearchInput
          label="Search projects"
          className="max-w-xs"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      )}
      {found.length === 0 && (
        <Empty icon={SearchX} title={search ? 'No project has that name' : 'No projects yet'} />
      )}
      <ul className="grid grid-cols-1 gap-3 lg:grid-cols-2">
        {found.map((project) => (
          <ProjectCard key={project.name} project={project} />
        ))}
      </ul>
    </>
  );
}
