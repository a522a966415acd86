import { isRefusal, messageOf } from '@lemming/base/refusal.js';
import type { Launch } from '@lemming/queue/job.js';
import type { Ending, Order } from '../channel/protocol.js';
import { ignore } from '../settle.js';
import type { JobProcesses } from './job-processes.js';
import { runProgram, type Surroundings } from './program.js';
import { openPort, type Site } from './site.js';
import { keptFiles, stage, watchLogin } from './stage.js';
import type { Uplink } from './uplink.js';
import { Workbench } from './workbench.js';

/** Waits for a job and sees it through: fill, set up, run, save. */
export async function supervise(uplink: Uplink, site: Site, processes: JobProcesses): Promise<void> {
  const stopped = uplink.stopped().catch(ignore);
  const order = await uplink.order();
  const { checkout, launch } = order;
  const workbench = checkout && new Workbench(order.folder, checkout, uplink);
  const onKilled = (): void => void uplink.report({ kind: 'killed' }).catch(ignore);
  let ending: Ending = { kind: 'stopped' };
  let saves = !launch;

  try {
    if (launch) {
      const fresh = (await workbench?.fill()) ?? false;
      await uplink.report({ kind: 'filled' });
      saves = checkout?.saves ?? false;
      if (saves) workbench?.startCheckpoints(order.checkpointSeconds);
      ending = await work(
        order,
        launch,
        { fresh, workbench },
        { uplink, site, processes, stopped, onKilled },
      );
    } else {
      await uplink.report({ kind: 'filled' });
    }
  } catch (error) {
    processes.kill();
    ending = { kind: isRefusal(error) ? 'cannot-start' : 'lost', message: messageOf(error) };
  }
  const unsaved = saves ? await workbench?.saveLast().then(ignore, messageOf) : undefined;
  // The executor answers this by closing the channel.
  await uplink.report({ kind: 'ended', ending, unsaved, files: keptFiles(launch, site) }).catch(ignore);
}

async function work(
  order: Order,
  launch: Launch,
  { fresh, workbench }: { fresh: boolean; workbench?: Workbench },
  around: Surroundings,
): Promise<Ending> {
  const { uplink, site, processes } = around;
  const { setup } = order;
  const command = stage(launch, order, site);
  watchLogin(launch, site, (login) => void uplink.report({ kind: 'renewed', login }).catch(ignore));
  for (const port of order.hostPorts ?? []) await openPort(uplink, port);

  if (setup && (fresh || !setup.current)) {
    await uplink.report({ kind: 'setting-up' });
    const argv = ['/bin/sh', '-c', setup.command];
    const code = await runProgram({ ...command, argv, stdinFile: undefined }, ['setup'], around);
    if (code === 'stopped') return { kind: 'stopped' };
    if (code !== 0 && setup.required) return { kind: 'setup-failed', code };
    // What it built outside the dependency folders goes at the next fill, so it must then run again.
    if (code === 0 && !(await workbench?.hasLeftovers())) await uplink.report({ kind: 'set-up' });
  }

  const killsBefore = processes.memoryKills();
  const announce = (): Promise<void> => uplink.report({ kind: 'started', port: site.port });
  const code = await runProgram(command, ['stdout', 'stderr'], around, announce);
  if (code === 'stopped') return { kind: 'stopped' };
  return { kind: 'exited', code, outOfMemory: code !== 0 && processes.memoryKills() > killsBefore };
}
