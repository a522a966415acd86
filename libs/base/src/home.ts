import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export function lemmingHome(env: NodeJS.ProcessEnv = process.env): string {
  return resolve(env.LEMMING_HOME || join(homedir(), '.local', 'lemming'));
}
