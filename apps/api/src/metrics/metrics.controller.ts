import { Controller, Get, Inject, Res } from '@nestjs/common';
import type { Response } from 'express';
import { Counter, Gauge, Registry } from 'prom-client';
import { isRefusal } from '@lemming/base/refusal.js';
import { runView } from '@lemming/engine/state/run-state.js';
import { statusSchema } from '@lemming/roadmap/schema.js';
import { LiveGateway } from '../live/live.gateway.js';
import { Projects } from '../projects/projects.js';
import { ServerPlace } from '../server-place.js';
import { Metrics } from './metrics.js';

@Controller('api')
export class MetricsController {
  constructor(
    @Inject(Metrics) private readonly metrics: Metrics,
    @Inject(Projects) private readonly projects: Projects,
    @Inject(ServerPlace) private readonly place: ServerPlace,
    @Inject(LiveGateway) private readonly live: LiveGateway,
  ) {}

  @Get('metrics')
  async scrape(@Res() response: Response): Promise<void> {
    const all = Registry.merge([this.metrics.registry, await this.readOff()]);
    response.type(all.contentType).send(await all.metrics());
  }

  /** prom-client's default metrics are left out: they sample the event loop 100 times a second, also when idle. */
  private async readOff(): Promise<Registry> {
    const registry = new Registry();
    const gauge = (name: string, help: string, ...labelNames: string[]) =>
      new Gauge({ name, help, labelNames, registers: [registry] });

    const tasks = gauge('lemming_tasks', "Tasks in a project's roadmap.", 'project', 'status');
    const running = gauge('lemming_loop_running', "1 while a project's loop runs.", 'project');
    const broken = gauge('lemming_roadmap_broken', "1 while a project's roadmap cannot be read.", 'project');
    for (const [name, project] of this.projects.all()) {
      running.set({ project: name }, Number(runView(project, this.place.home).running));
      const roadmap = await project.store.read().catch((error: unknown) => {
        if (!isRefusal(error)) throw error;
      });
      broken.set({ project: name }, Number(!roadmap));
      for (const status of roadmap ? statusSchema.options : []) {
        tasks.set(
          { project: name, status },
          roadmap?.tasks.filter((task) => task.status === status).length ?? 0,
        );
      }
    }

    const capacity = gauge('lemming_worker_capacity', 'Sandboxes that a worker can run.', 'worker', 'state');
    const busy = gauge('lemming_worker_busy', 'Sandboxes that a worker runs now.', 'worker');
    for (const worker of await this.place.host.workers()) {
      capacity.set({ worker: worker.name, state: worker.state }, worker.capacity);
      busy.set({ worker: worker.name }, worker.busy);
    }

    gauge('lemming_viewers', 'Open WebSockets of live viewers.').set(this.live.connections.size);
    gauge('process_resident_memory_bytes', 'Resident memory.').set(process.memoryUsage.rss());
    const { user, system } = process.cpuUsage();
    const cpu = new Counter({
      name: 'process_cpu_seconds_total',
      help: 'CPU time used.',
      registers: [registry],
    });
    cpu.inc((user + system) / 1e6);
    return registry;
  }
}
