import { type DynamicModule, Module } from '@nestjs/common';
import { LOG, type Log } from '@lemming/base/log.js';
import { Gate } from './auth/gate.js';
import { Identities } from './auth/identities.js';
import { Origins } from './auth/origins.js';
import { OWNER_TOKEN } from './auth/owner-token.js';
import { SessionController } from './auth/session.controller.js';
import { Feeds } from './feeds/feeds.js';
import { LiveGateway } from './live/live.gateway.js';
import { Topics } from './live/topics.js';
import { Loops } from './loops/loops.js';
import { Resumer } from './loops/resumer.js';
import { MetricsController } from './metrics/metrics.controller.js';
import { Metrics } from './metrics/metrics.js';
import { Options } from './options.js';
import { Markers } from './projects/markers.js';
import { Projects } from './projects/projects.js';
import { CommandsController } from './rest/commands.controller.js';
import { ReferenceController } from './rest/reference.controller.js';
import { Repeats } from './rest/repeats.js';
import { ServerPlace } from './server-place.js';
import { WorkersModule } from './workers/workers.module.js';

@Module({
  // CommandsController takes every path that is left, so it comes last.
  controllers: [SessionController, ReferenceController, MetricsController, CommandsController],
  providers: [
    Feeds,
    Gate,
    Identities,
    LiveGateway,
    Loops,
    Markers,
    Metrics,
    Origins,
    Projects,
    Repeats,
    Resumer,
    ServerPlace,
    Topics,
  ],
})
export class ServerModule {
  static register(options: Options, log: Log, ownerToken: string): DynamicModule {
    return {
      module: ServerModule,
      global: true,
      imports: [WorkersModule.register(options.operator())],
      providers: [
        { provide: Options, useValue: options },
        { provide: LOG, useValue: log },
        { provide: OWNER_TOKEN, useValue: ownerToken },
      ],
      exports: [Options, LOG],
    };
  }
}
