import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AGENT, cleanEnv, LEMMING, repositoryWith, roadmapText, timed } from './measure.js';
import type { installLemmingCli } from './peers.js';

export type Peer = NonNullable<ReturnType<typeof installLemmingCli>>;
export type Side = ReturnType<typeof sideOf>;

function sideOf(
  program: string[],
  cwd: string,
  env: ReturnType<typeof cleanEnv>,
  config: Record<string, string>,
) {
  return {
    cwd,
    env,
    time: (...args: string[]) => timed([...program, ...args], { cwd, env }),
    /** Puts a new roadmap in place, and lets the program see it once, as it would have by `add` or `status`. */
    give(counts: { finished?: number; pending?: number }) {
      writeFileSync(
        join(cwd, 'tasks.yml'),
        roadmapText({ ...counts, config: { runner: './agent.sh', ...config } }),
      );
      this.time('status');
      return this;
    },
  };
}

interface Options {
  agent?: string;
  files?: Record<string, string>;
  hooks?: boolean;
}

/** Checks are off on every side, and so are hooks unless asked for. */
export function ours(sandbox: 'none' | 'docker', { agent = AGENT, files, hooks }: Options = {}) {
  const cwd = repositoryWith({ 'agent.sh': agent, ...files });
  return sideOf([process.execPath, LEMMING], cwd, cleanEnv({ LEMMING_SANDBOX: sandbox }), {
    check: 'off',
    ...(!hooks && { hooks: '[]' }),
  });
}

export function theirs(peer: Peer, { agent = AGENT, hooks }: Options = {}) {
  const cwd = repositoryWith({ 'agent.sh': agent });
  mkdirSync(join(cwd, '.lemming/hooks'), { recursive: true });
  for (const hook of hooks ? [] : ['50-readability', '60-testing', '70-ux', '90-roadmap']) {
    writeFileSync(join(cwd, `.lemming/hooks/${hook}.md`), '');
  }
  return sideOf([peer.program], cwd, cleanEnv({ PATH: `${peer.bin}:${process.env.PATH}` }), {});
}
