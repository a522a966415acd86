import { once } from 'node:events';
import { createServer } from 'node:http';
import { Inject, Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { messageOf, Refusal } from '@lemming/base/refusal.js';
import { QueueWorker } from '@lemming/queue/worker/queue-worker.js';
import { OPTIONS, type Options } from './options.js';

/** For a container's health check. */
@Injectable()
export class HealthProbe implements OnModuleInit, OnModuleDestroy {
  private readonly server = createServer((_request, response) => {
    response.writeHead(this.worker.connected ? 200 : 503, { connection: 'close' }).end();
  });

  constructor(
    @Inject(OPTIONS) private readonly options: Options,
    @Inject(QueueWorker) private readonly worker: QueueWorker,
  ) {}

  async onModuleInit(): Promise<void> {
    const port = this.options.healthPort;
    if (port === undefined) return;
    await once(this.server.listen(port, '127.0.0.1'), 'listening').catch((cause: unknown) => {
      throw new Refusal('unavailable', `${messageOf(cause)}. Choose another LEMMING_HEALTH_PORT.`, { cause });
    });
  }

  onModuleDestroy(): void {
    this.server.close();
  }
}
