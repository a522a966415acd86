import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { type CliProject, LEMMING } from './cli.js';
import { beforeRemoval, scratch } from './scratch.js';
import { until } from './until.js';

/** The CLI in a real terminal of 100 by 30. When it ends, the screen shows its exit code. */
export function openTerminal({ folder, env }: CliProject, ...args: string[]) {
  const own = ['-u', '-f', '/dev/null', '-S', join(scratch(), 'socket')];
  const tmux = (...words: string[]) =>
    execFileSync('tmux', [...own, ...words], { cwd: folder, env, encoding: 'utf8' });
  const shell = ['sh', '-c', 'trap : INT; "$@"; echo "exit code $?"; read -r _', 'sh'];
  tmux('new-session', '-d', '-x', '100', '-y', '30', ...shell, process.execPath, LEMMING, ...args);
  beforeRemoval(() => spawnSync('tmux', [...own, 'kill-server']));
  const screen = () => tmux('capture-pane', '-p', '-J');
  return {
    screen,
    press: (...keys: string[]) => tmux('send-keys', ...keys),
    type: (text: string) => tmux('send-keys', '-l', text),
    paste: (text: string) => tmux('set-buffer', text, ';', 'paste-buffer', '-p'),
    title: () => tmux('display-message', '-p', '#{pane_title}'),
    shows: (text: RegExp) =>
      until(() => [screen()].find((shown) => text.test(shown))).catch((cause) => {
        throw new Error(`The screen never matched ${text}:\n${screen()}`, { cause });
      }),
  };
}
