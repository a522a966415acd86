import 'reflect-metadata';
import { NestFactory } from '@nestjs/core';
import { createLog, nestLogger } from '@lemming/base/log.js';
import type { Operator } from '@lemming/base/operator.js';
import { QueueWorker } from '@lemming/queue/worker/queue-worker.js';
import { readOptions } from './options.js';
import { WorkerModule } from './worker.module.js';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;
const LINGER_MS = 1000;

/** Works until a signal, and resolves once its jobs have finished. A second signal hands them back. */
export async function runWorker(operator: Operator): Promise<void> {
  const log = createLog('info');
  const module = WorkerModule.register(operator, await readOptions(operator, log));
  const app = await NestFactory.createApplicationContext(module, {
    logger: nestLogger(log),
    abortOnError: false,
  });
  const worker = app.get(QueueWorker);
  const drain = (): void => worker.drain();
  for (const signal of SIGNALS) process.on(signal, drain);
  try {
    await worker.run();
  } finally {
    for (const signal of SIGNALS) process.off(signal, drain);
    await app.close();
    // After a freeze, BullMQ can reopen a connection that it was told to close, and that would keep us alive.
    setTimeout(() => process.exit(), LINGER_MS).unref();
  }
}
