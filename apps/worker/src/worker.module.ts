import { type DynamicModule, Inject, Module, type OnApplicationShutdown } from '@nestjs/common';
import type { Operator } from '@lemming/base/operator.js';
import type { Executor } from '@lemming/queue/job.js';
import { QueueWorker } from '@lemming/queue/worker/queue-worker.js';
import { createExecutor } from '@lemming/sandbox/executor.js';
import { HealthProbe } from './health-probe.js';
import { OPTIONS, type Options } from './options.js';

const EXECUTOR = Symbol('executor');
/** A worker outlives its runs, so a container that was started ahead of a job must not wait long for one. */
const SPARE_SECONDS = 10;

@Module({ providers: [HealthProbe] })
export class WorkerModule implements OnApplicationShutdown {
  static register(operator: Operator, options: Options): DynamicModule {
    return {
      module: WorkerModule,
      providers: [
        { provide: OPTIONS, useValue: options },
        {
          provide: EXECUTOR,
          useFactory: () => createExecutor(operator, { worker: options.name, spareSeconds: SPARE_SECONDS }),
        },
        {
          provide: QueueWorker,
          inject: [EXECUTOR],
          useFactory: (executor: Executor) => new QueueWorker(options, executor),
        },
      ],
    };
  }

  constructor(@Inject(EXECUTOR) private readonly executor: Executor) {}

  onApplicationShutdown(): Promise<void> {
    return this.executor.close();
  }
}
