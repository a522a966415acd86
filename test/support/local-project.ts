import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cliProject } from './cli.js';
import { call, type LocalServerOptions, startLocalServer, type Step } from './local-server.js';
import { scratchRepo } from './scratch.js';

export const BROKEN = 'exports.add = (a, b) => a - b;\n';
export const MENDED = 'exports.add = (a, b) => a + b;\n';
export const MEND = call('edit_file', { path: 'math.js', old: 'a - b', new: 'a + b' });

/** Its one test fails until `MEND` is made. */
export const FAILING = {
  'package.json': JSON.stringify({ scripts: { test: 'sh test.sh' } }),
  '.npmrc': 'loglevel=silent\n',
  'test.sh': 'grep -q "a + b" math.js || { echo add is wrong; exit 1; }\n',
  'math.js': BROKEN,
};

interface Setup {
  readonly files?: Record<string, string>;
  readonly env?: Record<string, string | undefined>;
  readonly server?: LocalServerOptions;
}

/** The built CLI in a repository, with a scripted model server of its own. The web is off unless `env` says otherwise. */
export async function localProject(steps: readonly Step[], { files = FAILING, env, server }: Setup = {}) {
  const model = await startLocalServer(steps, server);
  const cli = cliProject({
    folder: scratchRepo(files),
    env: { LEMMING_LOCAL_URL: model.url, LEMMING_WEB: 'off', ...env },
  });
  return { ...cli, model, read: (path: string) => readFileSync(join(cli.folder, path), 'utf8') };
}
