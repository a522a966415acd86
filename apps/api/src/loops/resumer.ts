import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable } from '@nestjs/common';
import { LOG, type Log } from '@lemming/base/log.js';
import { isLeftOpen, listRuns } from '@lemming/engine/runs/side-runs.js';
import { isRunning, readRun } from '@lemming/engine/state/run-state.js';
import { runProject } from '@lemming/roadmap/locate.js';
import type { Project } from '@lemming/roadmap/project.js';
import { Projects } from '../projects/projects.js';
import { PROBLEM } from '../workers/workers.module.js';
import { Loops } from './loops.js';

const PAUSE_MS = 500;
/** A shorter wait is part of every restart under compose. */
const LOOKS_BEFORE_WARNING = 30;

/** Goes on, at the server's start, with the runs that a crash or a shutdown left open. */
@Injectable()
export class Resumer {
  constructor(
    @Inject(Projects) private readonly projects: Projects,
    @Inject(Loops) private readonly loops: Loops,
    @Inject(PROBLEM) private readonly problem: () => Promise<string | undefined>,
    @Inject(LOG) private readonly log: Log,
  ) {}

  resumeAll(): void {
    for (const name of this.projects.names()) {
      this.inBackground(name, async () => {
        const project = this.projects.find(name);
        this.inBackground(name, () =>
          this.resume(project, () => this.loops.startLoop(project, { resume: true })),
        );
        for (const run of listRuns(project).filter((side) => isLeftOpen(project, side))) {
          const start = () => this.loops.startRun(project, run);
          this.inBackground(name, () => this.resume(runProject(project, run.id), start));
        }
      });
    }
  }

  /** After a reboot the engine or the workers may come up later than this server, so it waits for them. */
  private async resume(project: Project, start: () => Promise<void>): Promise<void> {
    for (let looks = 1; awaitsResume(project); looks++) {
      const problem = await this.problem();
      if (!problem) return awaitsResume(project) ? start() : undefined;
      if (looks === LOOKS_BEFORE_WARNING)
        this.log.warn({ folder: project.folder, problem }, 'A run waits to be resumed');
      await sleep(PAUSE_MS, undefined, { signal: this.loops.signal });
    }
  }

  private inBackground(project: string, work: () => Promise<void>): void {
    work().catch((err: unknown) => {
      if (!this.loops.signal.aborted) this.log.warn({ project, err }, 'Cannot resume a run');
    });
  }
}

/** Working in place is a power that only the operator's own command line grants, so such a run is left alone. */
function awaitsResume(project: Project): boolean {
  const last = readRun(project);
  return last !== undefined && !last.end && !last.options.in_place && !isRunning(project, last);
}
