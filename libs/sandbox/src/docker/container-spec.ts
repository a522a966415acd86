import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { Settings } from '@lemming/base/operator.js';
import { Refusal } from '@lemming/base/refusal.js';
import type Docker from 'dockerode';
import type { Place } from '../backend.js';

export const WORKSPACE = '/workspace';
export const CACHE = '/var/cache/lemming';
export const PROGRAMS = '/opt/lemming';
/** Starts one of our programs with the image's Node. */
export const NODE = `${PROGRAMS}/node`;
export const SCRATCH = '/job';
/** Work leaves a checkout as a bundle, so this need not match any user of the host. */
export const AGENT_ID = 1000;

export interface ContainerFacts {
  readonly image: string;
  readonly labels: Record<string, string>;
  readonly volumes: { readonly workspace: string; readonly cache: string };
  readonly place: Place;
  readonly settings: Settings;
}

/** Anyone who can reach the engine can read all of this, so it holds nothing of a job. */
export function containerSpec({
  image,
  labels,
  volumes,
  place,
  settings,
}: ContainerFacts): Docker.ContainerCreateOptions {
  const volume = (Source: string, Target: string): Docker.MountSettings => ({
    Type: 'volume',
    Source,
    Target,
    VolumeOptions: { Labels: labels } as Docker.MountSettings['VolumeOptions'],
  });
  // A check gets nothing that an agent could have written to.
  const extra = settings.mounts.filter(({ writable }) => place.pool === 'agent' || !writable);
  const memory = settings.memory_mb * 1024 * 1024;
  return {
    Image: image,
    Entrypoint: [NODE, `${PROGRAMS}/dist/supervisor.cjs`],
    Cmd: ['container', SCRATCH],
    User: place.inPlace ? ownerOf(place.inPlace.folder) : `${AGENT_ID}:${AGENT_ID}`,
    WorkingDir: '/',
    Labels: labels,
    Healthcheck: { Test: ['NONE'] },
    Hostname: 'sandbox',
    // This halves the time of a start, against network mode `none` alone, but leaves /etc/hosts to the supervisor.
    NetworkDisabled: true,
    Tty: false,
    OpenStdin: true,
    StdinOnce: true,
    HostConfig: {
      AutoRemove: true,
      Init: true,
      NetworkMode: 'none',
      CapDrop: ['ALL'],
      SecurityOpt: ['no-new-privileges'],
      Memory: memory,
      MemorySwap: memory,
      // NanoCpus is refused where it is more than the machine has. A quota is not.
      CpuPeriod: 100_000,
      CpuQuota: Math.max(1000, Math.round(settings.cpus * 100_000)),
      PidsLimit: settings.processes,
      // Browsers in tests need more than the default of 64 MB. It counts against the memory limit.
      ShmSize: Math.round(memory / 4),
      LogConfig: { Type: 'none', Config: {} },
      Mounts: [
        ...(place.inPlace ? inPlaceMounts(place.inPlace) : [volume(volumes.workspace, WORKSPACE)]),
        volume(volumes.cache, CACHE),
        ...extra.map(({ host, sandbox, writable }) => bind(host, sandbox, !writable)),
      ],
    },
  };
}

function bind(Source: string, Target: string, ReadOnly: boolean): Docker.MountSettings {
  return { Type: 'bind', Source, Target, ReadOnly };
}

/** The agent runs as the folder's owner, so that what it writes is theirs. */
function ownerOf(folder: string): string {
  const stats = statSync(folder, { throwIfNoEntry: false });
  if (!stats)
    throw new Refusal('unavailable', `--in-place needs ${folder} on the machine that runs the sandbox.`);
  if (stats.uid !== 0) return `${stats.uid}:${stats.gid}`;
  throw new Refusal(
    'unavailable',
    `--in-place runs the agent as the owner of ${folder}, and an agent never runs as root. Give the folder to another user (chown -R ${AGENT_ID}:${AGENT_ID}), or leave out --in-place.`,
  );
}

function inPlaceMounts({ folder, readOnly }: NonNullable<Place['inPlace']>): Docker.MountSettings[] {
  const root = realpathSync(folder);
  // A link that leads out of the folder must not bring what it leads to into the sandbox.
  const inside = readOnly
    .filter((path) => existsSync(path))
    .map((path) => relative(root, realpathSync(path)) || '.')
    .filter((path) => path !== '..' && !path.startsWith('../'));
  if (inside.includes('.')) return [bind(root, WORKSPACE, true)];

  const isCovered = (path: string): boolean => inside.some((other) => path.startsWith(`${other}/`));
  const modes = new Map([['.', false]]);
  for (const path of inside.filter((each) => !isCovered(each))) {
    modes.set(path, true);
    // A mount point cannot be renamed. Without this, an agent could move `.git` aside and put its own there.
    for (let parent = dirname(path); parent !== '.'; parent = dirname(parent)) modes.set(parent, false);
  }
  return [...modes].map(([path, isReadOnly]) => bind(join(root, path), join(WORKSPACE, path), isReadOnly));
}
