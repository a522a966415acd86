import type { Operator } from '@lemming/base/operator.js';
import type { Backend } from '../backend.js';
import { DockerBackend, type DockerOptions } from './docker-backend.js';
import { connectEngine, engineRefusal, ping } from './engine.js';
import { installId } from './install-id.js';

export async function openDocker(options: Omit<DockerOptions, 'install'>): Promise<Backend> {
  return new DockerBackend({ ...options, install: await installId(options.folder) });
}

export async function probeEngine(operator: Operator): Promise<string | undefined> {
  try {
    await ping(connectEngine(operator));
    return undefined;
  } catch (error) {
    return engineRefusal(error, operator).message;
  }
}
