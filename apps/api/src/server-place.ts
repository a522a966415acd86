import { Inject, Injectable } from '@nestjs/common';
import type { Operator } from '@lemming/base/operator.js';
import type { Host, Place } from '@lemming/commands/host.js';
import type { Project } from '@lemming/roadmap/project.js';
import { openTokens } from './auth/tokens.js';
import { Loops } from './loops/loops.js';
import { Options } from './options.js';
import { Projects } from './projects/projects.js';
import { PROBLEM, WORKERS } from './workers/workers.module.js';

/** This server, as the operations of libs/commands see it. */
@Injectable()
export class ServerPlace implements Place {
  readonly home: string;
  readonly host: Host;

  constructor(
    @Inject(Options) private readonly options: Options,
    @Inject(Projects) private readonly projects: Projects,
    @Inject(Loops) loops: Loops,
    @Inject(PROBLEM) problem: Host['problem'],
    @Inject(WORKERS) workers: Host['workers'],
  ) {
    this.home = options.home;
    this.host = {
      delivery: options.env.REDIS_URL ? 'bullmq' : 'in-process',
      projectNames: () => projects.names(),
      folderFor: (name) => projects.folderFor(name),
      services: async () => loops.services(),
      startLoop: (...start) => loops.startLoop(...start),
      startRun: (...start) => loops.startRun(...start),
      problem,
      workers,
      tokens: openTokens(options.home),
    };
  }

  operator(): Operator {
    return this.options.operator();
  }

  project(name: string): Project {
    return this.projects.find(name);
  }
}
