import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createDemo, DEMO_OPTIONS } from '@lemming/commands/projects/demo.js';
import { print } from '../output.js';
import { work } from '../run/work.js';
import { operatorFrom } from '../services.js';
import { openLocalSession } from '../session.js';

/** Uses Docker only when asked: the script is ours, and building the image would take longer than the demo. */
export async function runDemo(given: string | undefined, flags: { sandbox?: string }): Promise<void> {
  const chosen = flags.sandbox ?? (operatorFrom({}).env.LEMMING_SANDBOX || 'none');
  const { sandbox } = operatorFrom({ sandbox: chosen }).settings;
  const folder = given ? resolve(given) : join(mkdtempSync(join(tmpdir(), 'lemming-demo-')), 'tally');
  await createDemo(folder);
  print(
    `Demo project: ${folder}`,
    'Runner: a scripted stand-in, not a model. The check and the commits are real.',
    sandbox === 'none'
      ? "Sandbox: none, since only the demo's own script runs. Use --sandbox docker for containers."
      : 'Sandbox: docker, one container for each attempt and check.',
    '',
  );
  const session = () => openLocalSession({ tasksFile: join(folder, 'tasks.yml') });
  await work({ session, globals: () => ({}) }, { kind: 'loop', options: DEMO_OPTIONS }, { sandbox });
  print('', `Look around: cd ${folder}, then \`git log\`, \`lemming report\` or \`lemming diff words\`.`);
}
