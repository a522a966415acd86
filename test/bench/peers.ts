import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './measure.js';

const FOLDER = join(ROOT, '.cache/peers');
const IMAGE = 'lemming-bench-sandcastle';

const run = (program: string, args: string[], input?: string) =>
  execFileSync(program, args, { cwd: FOLDER, input, encoding: 'utf8', stdio: 'pipe' }).trim();

function orWithout<T>(name: string, install: () => T): T | undefined {
  try {
    mkdirSync(FOLDER, { recursive: true });
    return install();
  } catch (error) {
    console.error(`Going on without ${name}, which could not be installed: ${String(error).slice(0, 300)}`);
    return undefined;
  }
}

/** It needs Python 3.12 or newer; PYTHON names that if `python3` is older. */
export function installLemmingCli() {
  return orWithout('lemming-cli', () => {
    const bin = join(FOLDER, 'venv/bin');
    if (!existsSync(join(bin, 'lemming')))
      run(process.env.PYTHON ?? 'python3', ['-m', 'venv', '--clear', 'venv']);
    run(join(bin, 'pip'), ['install', '--quiet', '--upgrade', 'lemming-cli']);
    const version = /[\d.]+$/.exec(run(join(bin, 'lemming'), ['--version']))?.[0];
    return { name: `lemming-cli ${version}`, program: join(bin, 'lemming'), bin };
  });
}

/** Sandcastle has no CLI for its agent to call, so its agent only writes the file and commits it. */
const SANDCASTLE_SCRIPT = `
import { run } from '@ai-hero/sandcastle';
import { docker } from '@ai-hero/sandcastle/sandboxes/docker';
const [count, type] = process.argv.slice(2);
for (let n = 0; n < Number(count); n++) {
  const command = \`date +%N > task\${n}.txt && git add task\${n}.txt && git commit -qm task\`;
  const { commits } = await run({
    agent: { name: 'scripted', env: {}, captureSessions: false, buildPrintCommand: () => ({ command }), parseStreamLine: () => [] },
    sandbox: docker({ imageName: '${IMAGE}' }),
    prompt: 'Write the file',
    branchStrategy: { type },
  });
  if (commits.length !== 1) throw new Error('No commit');
}
`;

/** Its stock image takes 10 s to stop, which STOPSIGNAL spares it. */
const SANDCASTLE_IMAGE = `
FROM node:24-bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends git
RUN mkdir -p /home/agent && chmod 777 /home/agent
USER ${process.getuid?.()}:${process.getgid?.()}
WORKDIR /home/agent
STOPSIGNAL SIGKILL
ENTRYPOINT ["sleep", "infinity"]
`;

export function installSandcastle() {
  return orWithout('Sandcastle', () => {
    writeFileSync(join(FOLDER, 'package.json'), '{}');
    run('npm', ['install', '--ignore-scripts', '@ai-hero/sandcastle@latest']);
    run(
      'docker',
      ['build', '--network', process.env.LEMMING_BUILD_NETWORK ?? 'default', '--tag', IMAGE, '-'],
      SANDCASTLE_IMAGE,
    );
    writeFileSync(join(FOLDER, 'sandcastle.mjs'), SANDCASTLE_SCRIPT);
    const { version } = JSON.parse(run('npm', ['ls', '--json'])).dependencies['@ai-hero/sandcastle'];
    return { name: `Sandcastle ${version}`, script: join(FOLDER, 'sandcastle.mjs') };
  });
}
