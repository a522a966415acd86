import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';
import type { Server } from '../server-process.js';
import { until } from '../until.js';
import { agentScript, FILES } from './scenes.js';

const TASKS = [
  { id: 'slugs', description: 'Generate short random slugs', needs: [] },
  { id: 'validate', description: 'Reject addresses that are not http or https', needs: [] },
  {
    id: 'expiry',
    description:
      'Let links expire after a set number of days\n\nThe default is 30 days. An expired link behaves like one that never existed.',
    category: 'general',
    criteria: ['An expired link no longer resolves'],
    needs: ['slugs'],
  },
  { id: 'health', description: 'Add a health route for the load balancer', needs: [], check: 'off' },
  { id: 'postgres', description: 'Keep links in PostgreSQL', needs: ['expiry'] },
  { id: 'limits', description: 'Limit how fast one caller can create links', needs: ['validate'] },
  { id: 'visits', description: 'Count visits for each link and day', needs: ['expiry'] },
  { id: 'export', description: 'Export the visit counts as CSV', needs: ['visits'] },
  { id: 'docs', description: 'Describe the API in the README', needs: ['limits', 'export'] },
  { id: 'release', description: 'Write the changelog for 1.0' },
];

/** Makes a git repository with a roadmap in the server's projects folder. */
export function writeProject(server: Server, name: string, roadmap: object, files = FILES): string {
  const folder = join(server.folder, name);
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  const commit =
    'git init -qb main && git add -A && git -c user.name=Test -c user.email=test@example.com commit -qm Start';
  execFileSync('sh', ['-c', commit], { cwd: folder });
  writeFileSync(join(folder, 'tasks.yml'), stringify(roadmap));
  return folder;
}

/** Really runs a project with a scripted agent, until tasks are done, failed, blocked, running and pending. */
export async function playShowcase(server: Server, name: string, pace = 0): Promise<string> {
  const script = join(server.home, 'scripted-agent');
  writeFileSync(script, `#!/bin/sh\n${agentScript(pace)}`, { mode: 0o755 });
  const folder = writeProject(server, name, {
    context:
      'A link shortener on **Node 20**, with no dependencies.\n\n- Every change comes with a test.\n- Keep modules small.',
    config: { runner: script, hooks: [], check: 'node --test', setup: 'true', parallel: 3 },
    tasks: TASKS,
  });
  const path = `/api/projects/${name}`;
  await until(async () => (await server.api('GET', path)).status === 200);
  const started = await server.api('POST', `${path}/loop/start`, { retry_delay: 0 });
  if (started.status !== 200) throw new Error(JSON.stringify(started.body));
  await until(async () => {
    const { counts, tasks } = (await server.api('GET', `${path}/roadmap`)).body;
    return (
      counts.completed === 4 && counts.blocked === 1 && counts.failed === 1 && tasks[6].progress.length > 0
    );
  }, 180_000);
  return folder;
}
