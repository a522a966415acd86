// The first process of every sandbox: `supervisor.cjs host|container SCRATCH_FOLDER`. It runs one job.
// Its channel is a container's stdin and stdout, or on the host a socket at descriptor 3.
import { fchmodSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { messageOf } from '@lemming/base/refusal.js';
import { joined } from '../channel/joined.js';
import { quietly } from '../settle.js';
import { nameLoopback } from './hosts-file.js';
import { containerProcesses, hostProcesses } from './job-processes.js';
import { prepareSite } from './site.js';
import { supervise } from './supervise.js';
import { Uplink } from './uplink.js';

const [kind, scratch] = process.argv.slice(2);
if (!scratch) throw new Error('The supervisor is started by Lemming, not by hand.');
const processes = kind === 'container' ? containerProcesses() : hostProcesses();
if (kind === 'container') {
  nameLoopback();
  // Scripts made for containers log to /proc/1/fd/1, which here is the channel.
  for (const fd of [0, 1]) quietly(() => fchmodSync(fd, 0));
}
const uplink = new Uplink(
  kind === 'container' ? joined(process.stdin, process.stdout) : new Socket({ fd: 3 }),
);

// However this process ends, short of SIGKILL, nothing of its job stays behind.
process.once('exit', () => {
  processes.kill();
  if (kind === 'host') rmSync(scratch, { recursive: true, force: true, maxRetries: 2 });
});
void uplink.closed.then(() => process.exit(0));
// An agent that ends "all node processes" to stop its own server must not end its job. SIGUSR1 would open a debugger.
for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP', 'SIGUSR1']) process.on(signal, () => undefined);
process.title = 'lemming-supervisor';

prepareSite(scratch, uplink)
  .then((site) => supervise(uplink, site, processes))
  .catch((error: unknown) => {
    process.stderr.write(`${messageOf(error)}\n`);
    process.exit(1);
  });
