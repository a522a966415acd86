import { basename } from 'node:path';
import { quote } from 'shlex';
import type { Project } from '@lemming/roadmap/project.js';

export type Placeholders = Readonly<Record<string, () => string>>;

/** Fills a template in one pass, so a value is never read as a template. An unknown placeholder stays as typed. */
export function fill(template: string, project: Project, own: Placeholders): string {
  const values: Placeholders = {
    tasks_file_name: () => basename(project.tasksFile),
    tasks_file_path: () => quote(project.tasksFile),
    tasks_dir: () => project.stateDir,
    // Lemming keeps no artifacts, so a prompt that asks for them gets a folder that never lands.
    artifacts_dir: () => '/tmp',
    artifacts_section: () => '',
    // Limits of lemming-cli. Here they are only advice.
    max_task_description_chars: () => '2000',
    max_progress_entry_chars: () => '280',
    ...own,
  };
  return template.replace(/\{\{ *(\w+) *\}\}/g, (typed, name: string) => {
    const key = name.toLowerCase();
    return Object.hasOwn(values, key) ? (values[key]?.() ?? typed) : typed;
  });
}
