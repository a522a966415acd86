import type { Operator } from '@lemming/base/operator.js';
import { messageOf } from '@lemming/base/refusal.js';
import type { Backend } from '../backend.js';
import { DockerBackend, type DockerOptions } from './docker-backend.js';
import { connectEngine, ping } from './engine.js';
import { installId } from './install-id.js';

export async function openDocker(options: Omit<DockerOptions, 'install'>): Promise<Backend> {
  return new DockerBackend({ ...options, install: await installId(options.folder) });
}

export async function probeEngine(operator: Operator): Promise<string | undefined> {
  try {
    await ping(connectEngine(operator));
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}
