import { join } from 'node:path';
import { withLock } from '@lemming/base/lock.js';
import type { Settings } from '@lemming/base/operator.js';
import { Refusal } from '@lemming/base/refusal.js';
import { now } from '@lemming/base/time.js';
import type Docker from 'dockerode';
import type { Progress } from '../backend.js';
import { ignore } from '../settle.js';
import { LABELS, unlessMissing } from './engine.js';
import { PROGRAMS_REPOSITORY, ProgramsImage } from './programs-image.js';
import { RunnerImage } from './runner-image.js';

export interface ImageWork {
  readonly docker: Docker;
  readonly settings: Settings;
  /** Processes that share this folder build one at a time. */
  readonly folder: string;
  readonly helper: { name: string; install: string };
  readonly progress: Progress;
  readonly signal: AbortSignal;
}

/** The id of the image that sandboxes run, which is built first if the engine does not have it. */
export async function ensureImage({
  docker,
  settings,
  folder,
  helper,
  progress,
  signal,
}: ImageWork): Promise<string> {
  const find = (name: string): Promise<Docker.ImageInspectInfo | undefined> =>
    docker.getImage(name).inspect().catch(unlessMissing);
  const ensure = async (name: string, build: () => Promise<void>): Promise<Docker.ImageInspectInfo> => {
    const built = async (): Promise<Docker.ImageInspectInfo> => {
      if (!(await find(name))) await build();
      return docker.getImage(name).inspect();
    };
    return (await find(name)) ?? withLock(join(folder, 'build.lock'), built, signal);
  };

  const runner = new RunnerImage(settings);
  const baseName = settings.image ?? runner.tag;
  const base = await ensure(baseName, () => {
    if (!settings.image) return runner.build(docker, progress, signal);
    // The docker command knows the operator's registry logins, and we do not.
    throw new Refusal(
      'unavailable',
      `The engine has no image ${baseName}. Build it, or run: docker pull ${baseName}`,
    );
  });
  const programs = new ProgramsImage(base, baseName);
  const replace = async (): Promise<void> => {
    await pruneImages(docker, helper.install, settings.keep_days).catch(ignore);
    await programs.build(docker, helper);
  };
  return (await ensure(programs.tag, replace)).Id;
}

/** The layers that this home made for earlier versions. The engine refuses to remove one that is in use. */
async function pruneImages(docker: Docker, install: string, keepDays: number): Promise<void> {
  const images = await docker.listImages({ filters: { label: [`${LABELS.programs}=${install}`] } });
  for (const { Id, Created, RepoTags } of images) {
    // An image that someone built on ours inherits the label, but has a name of its own.
    const ours = RepoTags?.length === 1 && RepoTags[0]?.startsWith(`${PROGRAMS_REPOSITORY}:`);
    if (ours && now() - Created > keepDays * 86_400)
      await docker.getImage(Id).remove({ noprune: true }).catch(ignore);
  }
}
