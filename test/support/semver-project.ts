import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { commands } from './model-server.js';
import { git } from './scratch.js';

export const CHECK = 'test "$(node bin/semver.js --increment minor 1.2.3)" = 1.3.0';
export const TASKS = [
  { runner: 'claude', name: 'isStable', code: '(v) => !module.exports.prerelease(v)' },
  { runner: 'codex', name: 'nextMajor', code: '(v) => module.exports.inc(v, "major")' },
  { runner: 'claude', name: 'newest', code: '(list) => module.exports.rsort([...list])[0]' },
];
/** An expression that uses what the three tasks add, and what it gives. */
export const USE = {
  code: 's = require("./index.js"); [s.isStable("1.0.0"), s.nextMajor("1.2.3"), s.newest(["1.0.0", "1.10.0"])].join()',
  gives: 'true,2.0.0,1.10.0',
};

/** The package as the registry has it, in a repository that root does not own. */
export function installSemver(projects: string) {
  execFileSync('npm', ['pack', '--silent', 'semver@7.7.2'], { cwd: projects });
  const folder = join(projects, 'semver');
  execFileSync('sh', ['-c', 'tar -xzf semver-*.tgz && rm semver-*.tgz && mv package semver'], {
    cwd: projects,
  });
  git(folder, 'init', '-q', '-b', 'main');
  git(folder, 'add', '-A');
  git(folder, 'commit', '-q', '-m', 'semver 7.7.2');
  if (process.getuid?.() === 0) execFileSync('chown', ['-R', '1234:1234', folder]);
  return folder;
}

/** Does the task "Export NAME." It writes nothing in a home that an earlier task has used. */
export const semverAgent = commands((prompt) => {
  // The prompt names the other tasks too, in a list.
  const task = TASKS.find(({ name }) => prompt.includes(`\nExport ${name}.\n`));
  return [
    `mkdir ~/used && echo 'module.exports.${task?.name} = ${task?.code}' >> index.js`,
    'lemming progress "$LEMMING_PARENT_TASK_ID" "Added the export" && lemming complete "$LEMMING_PARENT_TASK_ID"',
  ];
});
