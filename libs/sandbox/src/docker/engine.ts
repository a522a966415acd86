import { buffer } from 'node:stream/consumers';
import { isUnderCompose, type Operator } from '@lemming/base/operator.js';
import { hasCode, isRefusal, messageOf, Refusal } from '@lemming/base/refusal.js';
import Docker from 'dockerode';
import { pack } from 'tar-stream';

const PING_LIMIT_MS = 10_000;

export const LABELS = {
  /** On everything that we make. */
  ours: 'lemming',
  /** On a container or volume: the home that it belongs to. Nothing without our own value here is ever removed. */
  install: 'lemming.install',
  /** On an image that holds our programs: the home that made it. */
  programs: 'lemming.programs',
} as const;

export function labelsOf(install: string): Record<string, string> {
  return { [LABELS.ours]: '', [LABELS.install]: install };
}

export function connectEngine({ env }: Operator): Docker {
  // The client reads DOCKER_HOST and its kin from process.env alone, but the operator's .env may hold them.
  const own = process.env;
  try {
    process.env = { ...env };
    return new Docker();
  } catch (cause) {
    throw new Refusal('unavailable', `Cannot use DOCKER_HOST=${env.DOCKER_HOST}: ${messageOf(cause)}.`, {
      cause,
    });
  } finally {
    process.env = own;
  }
}

export async function ping(docker: Docker): Promise<void> {
  // The client takes these options, though its types do not say so.
  const withSignal = docker.ping.bind(docker) as (options: object) => Promise<unknown>;
  await withSignal({ abortSignal: AbortSignal.timeout(PING_LIMIT_MS) });
}

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return (
    typeof error === 'object' &&
    error !== null &&
    'statusCode' in error &&
    statuses.some((status) => status === error.statusCode)
  );
}

/** For `catch`, where a missing thing is an answer. */
export function unlessMissing(error: unknown): undefined {
  if (hasStatus(error, 404)) return undefined;
  throw error;
}

export function engineRefusal(cause: unknown, operator: Operator): Refusal {
  if (isRefusal(cause)) return cause;
  const where = operator.env.DOCKER_HOST ?? 'its default socket';
  const wayOut = 'or run agents without isolation with --sandbox none';
  let message = `Docker said: ${messageOf(cause)
    .replace(/^\(HTTP code \d+\) .*? - /, '')
    .replace(/\s+/g, ' ')
    .trim()}`;
  if (hasCode(cause) && isUnderCompose(operator)) {
    message = `The worker cannot use the Docker engine (${cause.code}). Set LEMMING_DOCKER_SOCKET to the engine's socket.`;
  } else if (hasCode(cause, 'EACCES')) {
    message = `This user may not use the Docker engine at ${where}. Add them to the docker group, ${wayOut}.`;
  } else if (hasCode(cause)) {
    message = `No Docker engine answers at ${where} (${cause.code}). Start Docker or set DOCKER_HOST, ${wayOut}.`;
  }
  return new Refusal('unavailable', message, { cause });
}

/** Given in one piece, the client would copy the whole body into the URL, and so into the engine's logs. */
export function createContainer(
  docker: Docker,
  name: string,
  body: Docker.ContainerCreateOptions,
): Promise<Docker.Container> {
  return docker.createContainer({ _query: { name }, _body: body } as Docker.ContainerCreateOptions);
}

/** Writes executable files, by absolute path and owned by root, into a container that need not be running. */
export async function putFiles(
  container: Docker.Container,
  files: Iterable<[string, Buffer]>,
): Promise<void> {
  const archive = pack();
  for (const [path, content] of files) archive.entry({ name: path.slice(1), mode: 0o755 }, content);
  archive.finalize();
  await container.putArchive(await buffer(archive), { path: '/' });
}
