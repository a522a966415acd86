import type { Server } from 'node:http';
import { type DynamicModule, Inject, Module, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { Operator } from '@lemming/base/operator.js';
import type { WorkerView } from '@lemming/queue/api/fleet.js';
import { QueueExecutor } from '@lemming/queue/api/queue-executor.js';
import { admitWorkers, type Workplace } from '@lemming/queue/api/worker-door.js';
import type { Executor } from '@lemming/queue/job.js';
import { workerToken } from '@lemming/queue/worker-token.js';
import { createExecutor, engineProblem } from '@lemming/sandbox/executor.js';

export const EXECUTOR = Symbol('executor');
/** Gives the workers that are connected. A server that runs its jobs itself has none. */
export const WORKERS = Symbol('workers');
/** Gives why no job could run now, with the remedy. It is quick, and builds nothing. */
export const PROBLEM = Symbol('problem');
const DELIVERY = Symbol('delivery');

interface Delivery {
  readonly executor: Executor;
  readonly workplace?: Workplace;
  readonly workers: () => Promise<WorkerView[]>;
  readonly problem: () => Promise<string | undefined>;
}

async function chooseDelivery(operator: Operator): Promise<Delivery> {
  const redisUrl = operator.env.REDIS_URL?.trim();
  if (!redisUrl) {
    return {
      executor: await createExecutor(operator),
      workers: async () => [],
      problem: async () => (operator.settings.sandbox === 'docker' ? engineProblem(operator) : undefined),
    };
  }
  const token = await workerToken(operator);
  const executor = await QueueExecutor.open({
    redisUrl,
    workerToken: token,
    sandbox: operator.settings.sandbox,
  });
  return {
    executor,
    workplace: { token, accept: (socket) => executor.accept(socket) },
    workers: async () => executor.workers(),
    problem: async () => executor.problem(),
  };
}

/** Where jobs run: on workers if REDIS_URL is set, and else in this process. */
@Module({})
export class WorkersModule implements OnModuleInit {
  static register(operator: Operator): DynamicModule {
    return {
      module: WorkersModule,
      providers: [
        { provide: DELIVERY, useFactory: () => chooseDelivery(operator) },
        { provide: EXECUTOR, inject: [DELIVERY], useFactory: ({ executor }: Delivery) => executor },
        { provide: WORKERS, inject: [DELIVERY], useFactory: ({ workers }: Delivery) => workers },
        { provide: PROBLEM, inject: [DELIVERY], useFactory: ({ problem }: Delivery) => problem },
      ],
      exports: [EXECUTOR, WORKERS, PROBLEM],
    };
  }

  constructor(
    @Inject(HttpAdapterHost) private readonly http: HttpAdapterHost,
    @Inject(DELIVERY) private readonly delivery: Delivery,
  ) {}

  onModuleInit(): void {
    admitWorkers(this.http.httpAdapter.getHttpServer() as Server, this.delivery.workplace);
  }
}
